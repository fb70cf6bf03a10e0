/* A host moves its walkers only once a tick. To draw a replay, this spreads each move over the following tick.
 */
#pragma once

#include "stage/stage.h"

typedef struct {
    tr_node avatar;
    tr_pose from, to;
    double since;
} tr_interpolation;

/* Zeroed is empty. Free the items. */
typedef TR_ARRAY(tr_interpolation) tr_interpolations;

/* After each frame, once the walkers have moved. */
void tr_walker_interpolations_update(tr_interpolations *interpolations, const tr_stage *stage);

/* Until tr_blend_end, shows them where they are at the moment being drawn. */
void tr_walker_interpolations_show(const tr_interpolations *interpolations, tr_world *world);
