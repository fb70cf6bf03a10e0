/* The level, waves and current of a world's water at a point of the map. */
#include "scene/outdoors/waters.h"

#include "base/table.h"
#include "land/water.h"
#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/transform.h"

bool tr_node_is_shown_water(const tr_world *world, tr_node node)
{
    return tr_node_water(world, node) && tr_node_shown(world, node);
}

bool tr_water_covers(const tr_world *world, tr_node water, double x, double z)
{
    tr_vec3 middle = tr_node_world_position(world, water);
    double radius = tr_node_water(world, water)->radius;
    return radius == 0 || tr_length((tr_vec3){x - middle.x, 0, z - middle.z}) <= radius;
}

static tr_water_spot spot_without_waves(const tr_world *world, double x, double z)
{
    tr_water_spot spot = {TR_WORLD, -INFINITY, -INFINITY, TR_AXIS_Y};
    TR_EACH (node, *tr_world_scenery(world)) {
        if (!tr_node_is_shown_water(world, *node) || !tr_water_covers(world, *node, x, z))
            continue;
        double level = tr_node_world_position(world, *node).y;
        if (level > spot.level)
            spot = (tr_water_spot){*node, level, level, TR_AXIS_Y, tr_node_water(world, *node)->current};
    }
    spot.current.y = 0;
    return spot;
}

double tr_water_surface_at(const tr_world *world, tr_node water, double x, double z, tr_vec3 *normal)
{
    tr_waves waves = tr_waves_about(tr_node_water(world, water), tr_world_wind(world), x, z, tr_world_time(world));
    return tr_node_world_position(world, water).y + tr_waves_height(&waves, normal);
}

tr_water_spot tr_world_water_at(const tr_world *world, double x, double z)
{
    tr_water_spot spot = spot_without_waves(world, x, z);
    if (spot.node)
        spot.height = tr_water_surface_at(world, spot.node, x, z, &spot.normal);
    return spot;
}

double tr_world_water_level(const tr_world *world, double x, double z)
{
    return spot_without_waves(world, x, z).level;
}

uint64_t tr_world_water_and_wind_version(const tr_world *world)
{
    tr_vec3 wind = tr_world_wind(world);
    uint64_t version = tr_same(wind, TR_ZERO) ? 0 : tr_hash_bytes(&wind, sizeof wind);
    TR_EACH (node, *tr_world_scenery(world)) {
        if (!tr_node_is_shown_water(world, *node))
            continue;
        tr_vec3 middle = tr_node_world_position(world, *node);
        version += tr_hash_number(tr_hash_bytes(&middle, sizeof middle)) ^
                   tr_hash_bytes(tr_node_water(world, *node), sizeof(tr_water));
    }
    return version;
}
