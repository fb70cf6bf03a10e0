#include "scene/outdoors/waters.h"

#include "base/table.h"
#include "land/water.h"
#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/transform.h"

enum { RAY_STEPS = 48, RAY_HALVINGS = 30 };

static bool is_shown_water(const tr_world *world, tr_node node)
{
    return tr_node_water(world, node) && tr_node_shown(world, node);
}

static bool covers(const tr_world *world, tr_node water, double x, double z)
{
    tr_vec3 middle = tr_node_world_position(world, water);
    double radius = tr_node_water(world, water)->radius;
    return radius == 0 || tr_length((tr_vec3){x - middle.x, 0, z - middle.z}) <= radius;
}

static tr_water_spot calm_spot(const tr_world *world, double x, double z)
{
    tr_water_spot spot = {TR_WORLD, -INFINITY, -INFINITY, TR_AXIS_Y};
    TR_EACH (node, *tr_world_scenery(world)) {
        if (!is_shown_water(world, *node) || !covers(world, *node, x, z))
            continue;
        double level = tr_node_world_position(world, *node).y;
        if (level > spot.level)
            spot = (tr_water_spot){*node, level, level, TR_AXIS_Y, tr_node_water(world, *node)->current};
    }
    spot.current.y = 0;
    return spot;
}

static double surface_of(const tr_world *world, tr_node water, double x, double z, tr_vec3 *normal)
{
    tr_waves waves = tr_waves_about(tr_node_water(world, water), tr_world_wind(world), x, z, tr_world_time(world));
    return tr_node_world_position(world, water).y + tr_waves_height(&waves, normal);
}

tr_water_spot tr_world_water_at(const tr_world *world, double x, double z)
{
    tr_water_spot spot = calm_spot(world, x, z);
    if (spot.node)
        spot.height = surface_of(world, spot.node, x, z, &spot.normal);
    return spot;
}

double tr_world_water_level(const tr_world *world, double x, double z)
{
    return calm_spot(world, x, z).level;
}

uint64_t tr_world_flows_version(const tr_world *world)
{
    tr_vec3 wind = tr_world_wind(world);
    uint64_t version = tr_same(wind, TR_ZERO) ? 0 : tr_hash_bytes(&wind, sizeof wind);
    TR_EACH (node, *tr_world_scenery(world)) {
        if (!is_shown_water(world, *node))
            continue;
        tr_vec3 middle = tr_node_world_position(world, *node);
        version += tr_hash_number(tr_hash_bytes(&middle, sizeof middle)) ^
                   tr_hash_bytes(tr_node_water(world, *node), sizeof(tr_water));
    }
    return version;
}

/* Fills in the hit as if it were that far along the ray. */
static bool is_above(const tr_world *world, const tr_ray *ray, double distance, tr_hit *hit)
{
    hit->distance = distance;
    hit->point = tr_add_scaled(ray->start, ray->direction, distance);
    return hit->point.y > surface_of(world, hit->node, hit->point.x, hit->point.z, &hit->normal);
}

/* Steps through the layer that the waves keep within, and closes in on the first crossing. */
static bool cross_surface(const tr_world *world, const tr_ray *ray, double reach, tr_hit *hit)
{
    double rise = tr_node_world_position(world, hit->node).y - ray->start.y;
    double swell = 1.4 * tr_node_water(world, hit->node)->waves + 1e-6;
    double climb = copysign(tr_max(fabs(ray->direction.y), 1e-3 * swell), ray->direction.y);
    climb = fabs(rise) > swell ? ray->direction.y : climb;
    double first = (rise - swell) / climb, last = (rise + swell) / climb;
    double near = tr_max(tr_min(first, last), 0), end = tr_min(tr_max(first, last), reach);
    if (!(near < end))
        return false;
    bool from_above = is_above(world, ray, near, hit);
    double step = (end - near) / RAY_STEPS;
    for (int steps = 1; is_above(world, ray, near + step, hit) == from_above; steps++) {
        if (steps == RAY_STEPS)
            return false;
        near += step;
    }
    for (int i = 0; i < RAY_HALVINGS; i++) {
        step /= 2;
        near += is_above(world, ray, near + step, hit) == from_above ? step : 0;
    }
    hit->normal = from_above ? hit->normal : tr_sub(TR_ZERO, hit->normal);
    return true;
}

tr_hit tr_pick_water(const tr_world *world, const tr_ray *ray, tr_hit nearest)
{
    if (ray->solid_only)
        return nearest;
    TR_EACH (node, *tr_world_scenery(world)) {
        tr_hit hit = {*node};
        if (is_shown_water(world, *node) && tr_node_is_for(world, *node, ray->user) &&
            !(ray->ignored && tr_node_contains(world, ray->ignored, *node)) &&
            cross_surface(world, ray, nearest.distance, &hit) && covers(world, *node, hit.point.x, hit.point.z))
            nearest = hit;
    }
    return nearest;
}
