/* When and where a box meets the terrain. All that is under the ground touches it. */
#pragma once

#include "collision/sweep.h"
#include "land/land.h"

/* What is set down on the ground is this near it, whatever the rounding. */
#define TR_GROUND_GAP 1e-6

/* Whether it comes within `gap` above the ground, and if so at what point of the ground. */
bool tr_box_touches_land(const tr_land *land, const tr_oriented_box *box, double gap, tr_vec3 *point);

/* The same along a way, with what `fraction` of it comes first. */
bool tr_sweep_land_time_of_impact(const tr_land *land, const tr_sweep *sweep, double gap, double *fraction,
                                  tr_vec3 *point);
