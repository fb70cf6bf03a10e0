/* Where a world's water is. It lies under the land too, and where two overlap, the higher counts. */
#pragma once

#include "scene/outdoors/outdoors.h"

bool tr_node_is_shown_water(const tr_world *world, tr_node node);

/* Whether that point of the map is within the water's radius, if it has one. */
bool tr_water_covers(const tr_world *world, tr_node water, double x, double z);

/* The height of the water's waves at the world's time, whether or not it covers that point. */
double tr_water_surface_at(const tr_world *world, tr_node water, double x, double z, tr_vec3 *normal);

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
uint64_t tr_world_water_and_wind_version(const tr_world *world);
