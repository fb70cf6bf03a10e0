/* Moves and turns an object along its own axes or the world's, and aims it. */
#include "animation/steering.h"

#include "scene/node.h"
#include "scene/transform.h"

static const double VERTICAL = 1e-9;

void tr_move_along(tr_world *world, tr_node node, tr_vec3 local_axis, double distance)
{
    const tr_pose *pose = tr_node_pose(world, node);
    tr_node_set_position(world, node,
                         tr_add_scaled(pose->position, tr_quat_rotate(pose->orientation, local_axis), distance));
}

void tr_move_in_world(tr_world *world, tr_node node, tr_vec3 step)
{
    if (tr_node_localize_vector(world, node, step, &step))
        tr_node_set_position(world, node, tr_add(tr_node_pose(world, node)->position, step));
}

static bool level_heading(tr_vec3 unit_forward, tr_vec3 *heading)
{
    *heading = (tr_vec3){unit_forward.x, 0, unit_forward.z};
    return tr_length(*heading) > VERTICAL && tr_normalize(heading);
}

void tr_move_level(tr_world *world, tr_node node, double distance)
{
    tr_vec3 heading;
    if (level_heading(tr_node_world_axes(world, node).forward, &heading))
        tr_move_in_world(world, node, tr_scale(heading, distance));
}

void tr_turn(tr_world *world, tr_node node, tr_vec3 local_unit_axis, double degrees)
{
    if (degrees != 0)
        tr_node_set_orientation(
            world, node, tr_quat_mul(tr_node_pose(world, node)->orientation, tr_quat_about(local_unit_axis, degrees)));
}

void tr_aim_along(tr_world *world, tr_node node, tr_vec3 direction)
{
    tr_node_set_world_facing(world, node, direction, TR_AXIS_Y);
}

void tr_aim_at(tr_world *world, tr_node node, tr_vec3 point, bool level)
{
    tr_vec3 from = tr_node_world_position(world, node), direction = tr_sub(point, from);
    if (level)
        direction.y = 0;
    /* What rounding leaves of the distance between a point and itself is no direction. */
    if (tr_length(direction) > 1e-14 * tr_max(tr_largest(tr_abs(from)), tr_largest(tr_abs(point))))
        tr_aim_along(world, node, direction);
}

static void turn_in_world(tr_world *world, tr_node node, tr_vec3 unit_axis, double degrees)
{
    tr_axes axes = tr_node_world_axes(world, node);
    tr_quat turn = tr_quat_about(unit_axis, degrees);
    tr_node_set_world_facing(world, node, tr_quat_rotate(turn, axes.forward), tr_quat_rotate(turn, axes.up));
}

void tr_camera_turn(tr_world *world, tr_node camera, double degrees)
{
    if (tr_node_lens(world, camera)->mode == TR_WALK)
        turn_in_world(world, camera, TR_AXIS_Y, degrees);
    else
        tr_turn(world, camera, TR_AXIS_Y, degrees);
}

void tr_camera_pitch(tr_world *world, tr_node camera, double degrees)
{
    if (tr_node_lens(world, camera)->mode == TR_FLY) {
        tr_turn(world, camera, TR_AXIS_X, -degrees);
        return;
    }
    tr_axes axes = tr_node_world_axes(world, camera);
    double elevation = tr_degrees(atan2(axes.forward.y, hypot(axes.forward.x, axes.forward.z)));
    tr_vec3 heading, left = level_heading(axes.forward, &heading) ? tr_cross(TR_AXIS_Y, heading) : axes.side;
    turn_in_world(world, camera, left, elevation - tr_clamp(elevation + degrees, -90, 90));
}
