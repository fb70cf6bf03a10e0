/* Plays a world's sounds aloud, through OpenAL. */
#pragma once

#include "scene/view.h"

typedef struct tr_speaker tr_speaker;

/* The device is opened at the first sound. While there is none, or after it is lost, one is looked for now and then.
 * Having none, and finding one again, are said on standard error. */
tr_speaker *tr_speaker_create(void);
void tr_speaker_destroy(tr_speaker *speaker);

/* Call after every frame. Sounds play on between calls, so a late frame does not break them up. */
void tr_speaker_listen(tr_speaker *speaker, const tr_world *world, const tr_view *view);

/* Before it listens to another world: stops every sound. */
void tr_speaker_forget_world(tr_speaker *speaker);
