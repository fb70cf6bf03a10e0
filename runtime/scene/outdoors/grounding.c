/* Puts objects on the ground or the water, and tilts them with it. */
#include "scene/outdoors/grounding.h"

#include "land/surface.h"
#include "scene/components/body.h"
#include "scene/components/ownership.h"
#include "scene/components/physics_material.h"
#include "scene/journal.h"
#include "scene/node.h"
#include "scene/outdoors/waters.h"
#include "scene/query.h"
#include "scene/transform.h"

/* A difference this small is left alone, so that rounding never keeps a world from being still. */
static const double NEAR_ENOUGH = 1e-9;

/* A thing leans by the ground this far to each side, as a share of its size, so that it rides over small bumps. */
static const double FOOTPRINT = 0.4, NARROWEST_FOOTPRINT = 0.5;

typedef struct {
    double height;
    tr_vec3 normal; /* only for what leans */
} support;

/* Where there is no terrain, water has no bed. */
static double surface_at(const tr_world *world, const tr_grounding *grounding, double x, double z)
{
    tr_land land = tr_world_land(world);
    double water = grounding->afloat ? tr_world_water_at(world, x, z).height : -INFINITY;
    return isinf(water) || tr_land_covers(&land, x, z) ? tr_max(water, tr_land_height(&land, x, z, NULL)) : water;
}

static tr_vec3 broad_normal(const tr_world *world, const tr_grounding *grounding, tr_vec3 at, double reach)
{
    tr_vec3 normal = {
        surface_at(world, grounding, at.x - reach, at.z) - surface_at(world, grounding, at.x + reach, at.z), 2 * reach,
        surface_at(world, grounding, at.x, at.z - reach) - surface_at(world, grounding, at.x, at.z + reach)};
    return tr_normalize(&normal) ? normal : TR_AXIS_Y;
}

static support support_under(const tr_world *world, tr_node node, const tr_grounding *grounding, tr_vec3 at)
{
    support under = {surface_at(world, grounding, at.x, at.z), TR_AXIS_Y};
    if (grounding->lean > 0)
        under.normal =
            broad_normal(world, grounding, at, tr_max(FOOTPRINT * tr_node_extent(world, node), NARROWEST_FOOTPRINT));
    return under;
}

/* It keeps its heading on the map, and its -yaw as that was set. */
static void lean(tr_world *world, tr_node node, tr_vec3 up)
{
    tr_axes axes = tr_node_world_axes(world, node);
    if (!tr_normalize(&up) || tr_distance(up, axes.up) <= NEAR_ENOUGH)
        return;
    tr_vec3 forward = fabs(axes.forward.y) < 1 - NEAR_ENOUGH ? axes.forward : tr_cross(axes.side, TR_AXIS_Y);
    forward.y = -(forward.x * up.x + forward.z * up.z) / up.y;
    double yaw = tr_node_angles(world, node).yaw;
    tr_node_set_world_facing(world, node, forward, up);
    tr_angles angles = tr_node_angles(world, node);
    if (fabs(remainder(angles.yaw - yaw, 360)) < 1e-6)
        tr_node_adjust_angles(world, node, (tr_angles){yaw, angles.pitch, angles.roll});
}

bool tr_node_can_be_grounded(const tr_world *world, tr_node node)
{
    /* What carries the terrain or the water would chase it upwards for ever. */
    tr_kind supports = tr_node_grounding(world, node).afloat ? TR_TERRAIN | TR_WATER : TR_TERRAIN;
    TR_EACH (scenery, *tr_world_scenery(world))
        if (tr_node_kind(world, *scenery) & supports && tr_node_contains(world, node, *scenery))
            return false;
    return !tr_node_rigid_root(world, node) && !(tr_node_body_look(world, node) && tr_node_owner(world, node));
}

static void set_down(tr_world *world, tr_node node)
{
    tr_grounding grounding = tr_node_grounding(world, node);
    if (!(grounding.grounded || grounding.afloat) || !tr_node_can_be_grounded(world, node))
        return;
    tr_vec3 at = tr_node_world_position(world, node);
    support under = support_under(world, node, &grounding, at);
    double height = tr_clamp(under.height + grounding.clearance, -TR_MAX_DISTANCE, TR_MAX_DISTANCE);
    if (fabs(height - at.y) > NEAR_ENOUGH)
        tr_node_set_world_position(world, node, (tr_vec3){at.x, height, at.z});
    if (grounding.lean > 0)
        lean(world, node, tr_mix(TR_AXIS_Y, under.normal, grounding.lean));
}

void tr_node_apply_grounding(tr_world *world, tr_node root)
{
    if (!root || !tr_world_grounded(world)->count || !tr_node_exists(world, root))
        return;
    TR_EACH_IN_TREE (node, world, root)
        set_down(world, node);
}

void tr_world_apply_grounding(tr_world *world, uint64_t *ground_version)
{
    if (!tr_world_grounded(world)->count)
        return;
    tr_land land = tr_world_land(world);
    uint64_t version = tr_land_version(&land);
    if (version != *ground_version)
        TR_EACH (node, *tr_world_grounded(world))
            tr_node_apply_grounding(world, *node);
    *ground_version = version;
    const tr_changes *changes = tr_journal_changes(world);
    for (size_t i = 0, count = changes->count; i < count; i++)
        tr_node_apply_grounding(world, changes->items[i].node);
}
