/* Records a world's sounds into a file of bare samples, as mixer.h gives them. */
#pragma once

#include "audio/mixer.h"

/* Set `mixer` and `file`, which stay the caller's, and perhaps `first_sample` and `has_sound`. Zero the rest. */
typedef struct {
    tr_mixer *mixer;
    int file;
    int64_t first_sample; /* those before it are mixed, since the mixer has a memory, but are not written */
    int64_t samples;
    double start;   /* when the present world's clock read 0 */
    bool has_sound; /* until it has, nothing is written */
} tr_soundtrack;

/* Up to the world's time. Call before the first frame and after each. Errors give the cause alone. */
bool tr_soundtrack_record(tr_soundtrack *track, const tr_world *world, const tr_view *view, tr_error *err);

/* Cuts the file to that length, or lets its sounds play on until then. */
bool tr_soundtrack_finish(tr_soundtrack *track, double seconds, tr_error *err);
