/* Where a world's water is. It lies under the land too, and where two overlap, the higher counts. */
#pragma once

#include "collision/picking.h"
#include "scene/outdoors/outdoors.h"

typedef struct {
    tr_node node;         /* TR_WORLD where there is none */
    double level, height; /* without its waves, and with them; -INFINITY where there is none */
    tr_vec3 normal, current;
} tr_water_spot;

/* At the world's time. */
tr_water_spot tr_world_water_at(const tr_world *world, double x, double z);

/* The level alone, which is cheap, and does not depend on the time. */
double tr_world_water_level(const tr_world *world, double x, double z);

/* Changes whenever any water does, or the wind. */
uint64_t tr_world_flows_version(const tr_world *world);

/* Where the ray meets water, from either side, if that is before `nearest`; else `nearest`. Water is not solid. */
tr_hit tr_pick_water(const tr_world *world, const tr_ray *ray, tr_hit nearest);
