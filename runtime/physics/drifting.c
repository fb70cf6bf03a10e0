/* Carries objects that have -afloat or -drift with the current and the wind. */
#include "physics/drifting.h"

#include "land/surface.h"
#include "scene/outdoors/grounding.h"
#include "scene/outdoors/waters.h"
#include "scene/transform.h"

/* -INFINITY where there is no water. With no terrain, water has no bed. */
static double depth_at(const tr_world *world, tr_vec3 at)
{
    tr_land land = tr_world_land(world);
    double level = tr_world_water_level(world, at.x, at.z);
    if (isinf(level))
        return -INFINITY;
    return tr_land_covers(&land, at.x, at.z) ? level - tr_land_height(&land, at.x, at.z, NULL) : INFINITY;
}

/* What has touched the bed can still be carried off into deeper water. */
static bool runs_aground(const tr_world *world, const tr_grounding *grounding, tr_vec3 from, tr_vec3 to)
{
    double here = depth_at(world, from), there = depth_at(world, to);
    return here <= 0 || (there <= tr_max(-grounding->clearance, 0) && there <= here);
}

static void carry(tr_world *world, tr_node node, const tr_grounding *grounding, double seconds)
{
    tr_vec3 from = tr_node_world_position(world, node), velocity = tr_scale(tr_world_wind(world), grounding->drift);
    if (grounding->afloat)
        velocity = tr_add(velocity, tr_world_water_at(world, from.x, from.z).current);
    if (grounding->afloat || grounding->grounded)
        velocity.y = 0;
    tr_vec3 to = tr_add_scaled(from, velocity, seconds);
    if (!tr_same(from, to) && tr_largest(tr_abs(to)) <= TR_MAX_DISTANCE &&
        !(grounding->afloat && runs_aground(world, grounding, from, to)))
        tr_node_set_world_position(world, node, to);
}

void tr_world_drift(tr_world *world, double seconds)
{
    TR_EACH (node, *tr_world_grounded(world)) {
        tr_grounding grounding = tr_node_grounding(world, *node);
        if (!(grounding.afloat || grounding.drift > 0) || !tr_node_can_be_grounded(world, *node))
            continue;
        carry(world, *node, &grounding, seconds);
        if (grounding.afloat)
            tr_node_apply_grounding(world, *node);
    }
}
