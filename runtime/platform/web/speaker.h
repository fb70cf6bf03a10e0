/* Plays a world's sounds aloud, through the `Speaker` of page/speaker.js that the module was given as `speaker`. */
#pragma once

#include "audio/mixer.h"

/* Starts zeroed. */
typedef struct {
    tr_mixer *mixer;       /* NULL while nobody listens */
    double listened_until; /* on the world's clock */
    bool is_off;           /* set by the owner, while that clock stands still */
} tr_web_speaker;

/* Call at every animation frame, drawn or not. */
void tr_web_speaker_listen(tr_web_speaker *speaker, const tr_world *world, const tr_view *view);

/* Stops every sound and frees what it holds. Call it before another world, a pause or a jump in time. */
void tr_web_speaker_hush(tr_web_speaker *speaker);
