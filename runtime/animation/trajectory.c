/* Describes motions as trajectories, and evaluates those. */
#include "animation/trajectory.h"

#include "animation/owned_value.h"
#include "scene/components/rig.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <string.h>

void tr_trajectories_free(tr_trajectories *trajectories)
{
    TR_EACH (trajectory, *trajectories)
        if (trajectory->spline)
            tr_spline_release(trajectory->spline);
    free(trajectories->items);
    *trajectories = (tr_trajectories){0};
}

bool tr_trajectory_suits(tr_trajectory_kind kind, const tr_property *property)
{
    tr_property_id id = tr_property_id_of(property);
    if (kind == TR_TRAJECTORY_TWEEN)
        return tr_type_is_gradual(&property->type) && property->type.kind != TR_NUMBERS && !property->access->derived &&
               !(property->replication & TR_NO_TRAJECTORY);
    return id == (kind == TR_TRAJECTORY_TURN || kind == TR_TRAJECTORY_FACING ? TR_PROP_ORIENTATION : TR_PROP_AT);
}

static tr_vec3 vector_of(const double *numbers)
{
    return (tr_vec3){numbers[0], numbers[1], numbers[2]};
}

static void keep_vector(double *numbers, tr_vec3 vector)
{
    memcpy(numbers, &vector, sizeof vector);
}

static tr_value value_of(const double numbers[4])
{
    tr_value value = {0};
    memcpy(&value, numbers, 4 * sizeof *numbers);
    return value;
}

static void keep_value(double numbers[4], const tr_property *property, const tr_value *value)
{
    tr_numbers components = tr_value_components(&property->type, value);
    memcpy(numbers, components.items, components.count * sizeof *numbers);
}

static tr_quat facing_along(const tr_spline *spline, double share, tr_quat present)
{
    tr_vec3 direction;
    tr_spline_point(spline, share, &direction);
    tr_axes axes = tr_quat_axes(present);
    return tr_axes_facing(direction, TR_AXIS_Y, axes.side, &axes) ? tr_quat_from_axes(axes) : present;
}

static tr_value evaluate(const tr_trajectory *trajectory, const tr_world *world, tr_node node)
{
    tr_timing_phase progress = tr_timing_progress(&trajectory->timing, tr_world_time(world));
    double done = progress.laps + progress.share, angle = trajectory->degrees * done, buffer[4];
    tr_value a = value_of(trajectory->a), b = value_of(trajectory->b);
    switch (trajectory->kind) {
    case TR_TRAJECTORY_LINE:
        return (tr_value){.vector = tr_add_scaled(a.vector, b.vector, done)};
    case TR_TRAJECTORY_TURN:
        return (tr_value){.quaternion = tr_quat_mul(a.quaternion, tr_quat_about(b.vector, angle))};
    case TR_TRAJECTORY_ELLIPSE:
        angle = tr_radians(remainder(angle, 360));
        return (tr_value){.vector = tr_add_scaled(tr_add_scaled(a.vector, b.vector, cos(angle)),
                                                  vector_of(trajectory->c), sin(angle))};
    case TR_TRAJECTORY_PATH:
        return (tr_value){.vector = tr_spline_point(trajectory->spline, progress.share, &(tr_vec3){0})};
    case TR_TRAJECTORY_FACING:
        return (tr_value){.quaternion =
                              facing_along(trajectory->spline, progress.share, tr_node_pose(world, node)->orientation)};
    default:
        return tr_value_mix(&tr_property_by_id(trajectory->property)->type, &a, &b, progress.share, buffer);
    }
}

bool tr_trajectory_holds(const tr_trajectory *trajectory, const tr_world *world, tr_node node)
{
    const tr_property *property = tr_property_by_id(trajectory->property);
    tr_value expected = evaluate(trajectory, world, node), actual = tr_node_get(world, node, property);
    if (property->type.kind == TR_QUATERNION)
        return fabs(tr_quat_dot(tr_quat_normalized(expected.quaternion), actual.quaternion)) > 1 - 1e-13;
    tr_numbers a = tr_value_components(&property->type, &expected), b = tr_value_components(&property->type, &actual);
    double gap = 0, size = 0;
    for (size_t i = 0; i < a.count; i++) {
        gap += fabs(a.items[i] - b.items[i]);
        size += fabs(b.items[i]);
    }
    return gap <= 1e-7 + size * 1e-11 && !actual.unset;
}

void tr_trajectory_follow(const tr_trajectory *trajectory, tr_world *world, tr_node node)
{
    const tr_property *property = tr_property_by_id(trajectory->property);
    tr_value value = evaluate(trajectory, world, node);
    if (tr_value_in_range(&property->type, &value))
        property->access->set(world, node, property, &value);
}

/* How far one play of the motion moves the object, in its parent's frame. */
static bool displacement_of(const tr_world *world, tr_node node, const tr_motion *motion, tr_vec3 *displacement)
{
    *displacement = tr_scale(motion->step.axis, motion->step.amount);
    if (motion->kind == TR_MOVE_ALONG) {
        *displacement = tr_quat_rotate(tr_node_pose(world, node)->orientation, *displacement);
        return true;
    }
    tr_axes axes = tr_node_world_axes(world, node);
    if (motion->kind == TR_MOVE_VIEW)
        *displacement = tr_affine_vector(&(tr_affine){axes.side, axes.up, axes.forward}, *displacement);
    if (motion->kind == TR_MOVE_LEVEL) {
        tr_vec3 heading = {axes.forward.x, 0, axes.forward.z};
        if (!tr_normalize(&heading))
            return false;
        *displacement = tr_scale(heading, motion->step.amount);
    }
    return tr_node_localize_vector(world, node, *displacement, displacement);
}

static bool describe_move(tr_trajectory *trajectory, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_vec3 displacement;
    if (!displacement_of(world, node, motion, &displacement))
        return false;
    trajectory->kind = TR_TRAJECTORY_LINE;
    keep_vector(trajectory->a, tr_add_scaled(tr_node_pose(world, node)->position, displacement, -motion->step.done));
    keep_vector(trajectory->b, displacement);
    return true;
}

static bool describe_turn(tr_trajectory *trajectory, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_quat first = tr_quat_mul(tr_node_pose(world, node)->orientation,
                                tr_quat_about(motion->step.axis, -motion->step.amount * motion->step.done));
    *trajectory =
        (tr_trajectory){TR_TRAJECTORY_TURN, TR_PROP_ORIENTATION, trajectory->timing, .degrees = motion->step.amount};
    memcpy(trajectory->a, &first, sizeof first);
    keep_vector(trajectory->b, motion->step.axis);
    return true;
}

static bool describe_tween(tr_trajectory *trajectory, tr_property_id id, tr_value from, tr_value to)
{
    const tr_property *property = tr_property_by_id(id);
    if (!tr_trajectory_suits(TR_TRAJECTORY_TWEEN, property) || to.unset)
        return false;
    trajectory->property = id;
    keep_value(trajectory->a, property, &from);
    keep_value(trajectory->b, property, &to);
    return true;
}

/* -hour and -fit are derived, so their trajectories drive the properties that setting them changes. -points goes by
 * -blend. */
static bool describe_property(tr_trajectory *trajectory, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_property_id id = tr_property_id_of(motion->tween.property);
    tr_value from = motion->tween.from, to = motion->tween.to;
    if (id == TR_PROP_POINTS)
        return describe_tween(trajectory, TR_PROP_BLEND, (tr_value){.number = 0}, (tr_value){.number = 1});
    if (id != TR_PROP_FIT)
        return describe_tween(trajectory, id == TR_PROP_HOUR ? TR_PROP_START_HOUR : id, from, to);
    double extent = tr_node_extent(world, node);
    id = tr_node_mesh(world, node) || tr_node_model(world, node) ? TR_PROP_MODEL_SCALE : TR_PROP_SCALE;
    tr_vec3 scale = tr_node_get(world, node, tr_property_by_id(id)).vector;
    return extent > 0 && describe_tween(trajectory, id, (tr_value){.vector = tr_scale(scale, from.number / extent)},
                                        (tr_value){.vector = tr_scale(scale, to.number / extent)});
}

static tr_vec3 place_of(const tr_target_spot *target)
{
    return target->spot.node ? target->last : target->spot.offset;
}

static bool describe_go(tr_trajectory *trajectory, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_value from = {0}, to = {0};
    return tr_node_localize_point(world, node, motion->go.from, &from.vector) &&
           tr_node_localize_point(world, node, place_of(&motion->go.to), &to.vector) &&
           describe_tween(trajectory, TR_PROP_AT, from, to);
}

static bool describe_orbit(tr_trajectory *trajectory, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_vec3 centre, arm, ahead;
    if (!tr_node_localize_point(world, node, tr_add(place_of(&motion->orbit.centre), motion->orbit.rise), &centre) ||
        !tr_node_localize_vector(world, node, motion->orbit.arm, &arm) ||
        !tr_node_localize_vector(world, node, tr_cross(motion->orbit.axis, motion->orbit.arm), &ahead))
        return false;
    trajectory->kind = TR_TRAJECTORY_ELLIPSE;
    trajectory->degrees = motion->orbit.degrees;
    keep_vector(trajectory->a, tr_add(centre, motion->drift));
    keep_vector(trajectory->b, arm);
    keep_vector(trajectory->c, ahead);
    return true;
}

static bool describe(tr_trajectory *trajectory, const tr_world *world, tr_node node, const tr_motion *motion)
{
    switch (motion->kind) {
    case TR_TURN:
        return describe_turn(trajectory, world, node, motion);
    case TR_GROW:
        return describe_tween(trajectory, TR_PROP_SCALE, (tr_value){.vector = motion->growth.from},
                              (tr_value){.vector = tr_mul(motion->growth.from, motion->growth.factors)});
    case TR_TWEEN:
        return describe_property(trajectory, world, node, motion);
    case TR_GO:
        return describe_go(trajectory, world, node, motion);
    case TR_ORBIT:
        return describe_orbit(trajectory, world, node, motion);
    default:
        return motion->kind < TR_TURN && describe_move(trajectory, world, node, motion);
    }
}

void tr_trajectories_add(tr_trajectories *trajectories, const tr_world *world, tr_node node, const tr_motion *motion,
                         const tr_timing *timing)
{
    if (motion->kind >= TR_GROW && motion->rebasing)
        return;
    tr_trajectory trajectory = {TR_TRAJECTORY_TWEEN, TR_PROP_AT, *timing};
    if (describe(&trajectory, world, node, motion))
        TR_PUSH(*trajectories, trajectory);
    if (motion->kind != TR_FOLLOW_PATH)
        return;
    tr_spline *spline = motion->path.spline;
    TR_PUSH(*trajectories,
            (tr_trajectory){TR_TRAJECTORY_PATH, TR_PROP_AT, *timing, .spline = tr_spline_retain(spline)});
    if (motion->path.facing)
        TR_PUSH(*trajectories, (tr_trajectory){TR_TRAJECTORY_FACING, TR_PROP_ORIENTATION, *timing,
                                               .spline = tr_spline_retain(spline)});
}
