/* Boxes that are all new in every frame, arranged once and then asked which of them overlap. For that it is several
 * times cheaper than the index, which pays for being able to change. */
#pragma once

#include "base/memory.h"
#include "base/volume.h"

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(struct tr_crowd_member) members;
    TR_ARRAY(struct tr_crowd_branch) branches;
} tr_crowd;

void tr_crowd_add(tr_crowd *crowd, uint32_t item, tr_box box);

/* After the last is added, and before either question. */
void tr_crowd_arrange(tr_crowd *crowd);

typedef void tr_crowd_meeting(void *context, uint32_t one, uint32_t other);

/* Each pair that touches, once. */
void tr_crowd_pair_off(const tr_crowd *crowd, tr_crowd_meeting *meet, void *context);

/* Each that touches the box, with `stranger` as the other. */
void tr_crowd_greet(const tr_crowd *crowd, uint32_t stranger, tr_box box, tr_crowd_meeting *meet, void *context);

/* Keeps its memory for the next frame. */
void tr_crowd_empty(tr_crowd *crowd);
void tr_crowd_free(tr_crowd *crowd);
