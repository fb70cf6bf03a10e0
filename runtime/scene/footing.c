#include "scene/footing.h"

#include "scene/belonging.h"
#include "scene/body.h"
#include "scene/journal.h"
#include "scene/node.h"
#include "scene/outdoors.h"
#include "scene/query.h"
#include "scene/substance.h"
#include "scene/transform.h"

/* What is as near as this is let be, so that rounding never keeps a world from being still. */
static const double NEAR_ENOUGH = 1e-9;

/* A thing leans by the ground this far to each side, as a share of its size, so that it rides over small bumps. */
static const double STANCE = 0.4, NARROWEST_STANCE = 0.5;

typedef struct {
    double height;
    tr_vec3 normal; /* only for what leans */
} support;

static tr_vec3 broad_normal(const tr_land *land, tr_vec3 at, double stance)
{
    tr_vec3 normal = {
        tr_land_height(land, at.x - stance, at.z, NULL) - tr_land_height(land, at.x + stance, at.z, NULL), 2 * stance,
        tr_land_height(land, at.x, at.z - stance, NULL) - tr_land_height(land, at.x, at.z + stance, NULL)};
    return tr_normalize(&normal) ? normal : TR_AXIS_Y;
}

static support support_under(const tr_world *world, tr_node node, const tr_footing *footing, tr_vec3 at)
{
    tr_land land = tr_world_land(world);
    support ground = {tr_land_height(&land, at.x, at.z, NULL), TR_AXIS_Y};
    if (footing->lean > 0)
        ground.normal = broad_normal(&land, at, tr_max(STANCE * tr_node_extent(world, node), NARROWEST_STANCE));
    return ground;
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
        tr_node_set_angles(world, node, (tr_angles){yaw, angles.pitch, angles.roll});
}

/* What carries the terrain would chase it upwards for ever. */
static bool can_be_set_down(const tr_world *world, tr_node node)
{
    tr_node terrain = tr_world_terrain(world);
    return !tr_node_rigid_whole(world, node) && !(tr_node_body_look(world, node) && tr_node_owner(world, node)) &&
           !(terrain && tr_node_contains(world, node, terrain));
}

static void set_down(tr_world *world, tr_node node)
{
    tr_footing footing = tr_node_footing(world, node);
    if (!(footing.grounded || footing.afloat) || !can_be_set_down(world, node))
        return;
    tr_vec3 at = tr_node_world_position(world, node);
    support under = support_under(world, node, &footing, at);
    double height = tr_clamp(under.height + footing.clearance, -TR_MAX_DISTANCE, TR_MAX_DISTANCE);
    if (fabs(height - at.y) > NEAR_ENOUGH)
        tr_node_set_world_position(world, node, (tr_vec3){at.x, height, at.z});
    if (footing.lean > 0)
        lean(world, node, tr_mix(TR_AXIS_Y, under.normal, footing.lean));
}

void tr_node_keep_footing(tr_world *world, tr_node whole)
{
    if (!whole || !tr_world_footed(world)->count || !tr_node_exists(world, whole))
        return;
    TR_EACH_IN_TREE (node, world, whole)
        set_down(world, node);
}

void tr_world_keep_footings(tr_world *world, uint64_t *ground_version)
{
    if (!tr_world_footed(world)->count)
        return;
    tr_land land = tr_world_land(world);
    uint64_t version = tr_land_version(&land);
    if (version != *ground_version)
        TR_EACH (node, *tr_world_footed(world))
            tr_node_keep_footing(world, *node);
    *ground_version = version;
    const tr_changes *changes = tr_journal_changes(world);
    for (size_t i = 0, count = changes->count; i < count; i++)
        tr_node_keep_footing(world, changes->items[i].node);
}
