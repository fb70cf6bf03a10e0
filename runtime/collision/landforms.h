/* Collision with the terrain, trees and water. They are generated on demand and are in no spatial index, so walkers,
 * rays and rigid bodies ask for them here. */
#pragma once

#include "collision/picking.h"
#include "land/surface.h"

/* Appends the triangles of one of tr_world_scenery that may reach into the box, measured from `origin`. Each is
 * anticlockwise seen from the open air. What is hidden has none. */
void tr_landform_triangles(const tr_world *world, tr_node scenery, tr_box box, tr_vec3 origin, tr_corners *corners);

/* Replaces the hit if the ray meets that terrain or forest within `hit->distance`. Unless the ray is for solids only,
 * it also hits the middle of each tree's crown. */
void tr_landform_pick(const tr_world *world, tr_node scenery, const tr_ray *ray, tr_hit *hit);

/* Where the ray meets water, from either side, if that is before `nearest`; else `nearest`. Water is not solid. */
tr_hit tr_pick_water(const tr_world *world, const tr_ray *ray, tr_hit nearest);
