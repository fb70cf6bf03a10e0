/* Adding clips to the model. */
#pragma once

#include "import/job.h"

/* Never earlier than the key before it. An orientation is made a unit quaternion. */
void tr_track_add_key(tr_clip_track *track, double seconds, const float *values, size_t width);

/* Each takes what it adds, and leaves it out if it is empty. A name that is taken gets a number. */
void tr_clip_add_track(tr_clip *clip, tr_clip_track track);
void tr_model_add_clip(tr_model *model, tr_clip clip, const char *name);
