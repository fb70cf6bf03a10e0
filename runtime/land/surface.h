/* What meets the land's true surface. Beyond a grid's edge there is none. */
#pragma once

#include "land/land.h"

/* Three to a triangle. */
typedef TR_ARRAY(tr_vec3) tr_corners;

/* Whether there is a terrain at that point of the map. */
bool tr_land_covers(const tr_land *land, double x, double z);

/* Appends the triangles that may reach into the box, measured from `origin` and anticlockwise from above. A box too
 * wide for a few thousand gets coarser ones. */
void tr_land_triangles(const tr_land *land, tr_box box, tr_vec3 origin, tr_corners *corners);

/* Where a ray of unit direction first crosses the surface, from either side, within `*distance`. The normal faces its
 * start. On a miss both are left as they were. */
bool tr_land_collide(const tr_land *land, tr_vec3 start, tr_vec3 direction, double *distance, tr_vec3 *normal);
