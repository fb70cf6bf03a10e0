#include "animation/trajectory.h"

#include "animation/owned_value.h"
#include "scene/transform.h"

#include <string.h>

void tr_courses_free(tr_courses *courses)
{
    TR_EACH (course, *courses)
        if (course->spline)
            tr_spline_release(course->spline);
    free(courses->items);
    *courses = (tr_courses){0};
}

/* A sky's rates must arrive together with the values that make up for them. */
static bool goes_in_a_pair(tr_property_id id)
{
    return id == TR_PROP_DAY_LENGTH || id == TR_PROP_WIND || id == TR_PROP_WIND_OFFSET;
}

bool tr_course_suits(tr_course_kind kind, const tr_property *property)
{
    tr_property_id id = tr_property_id_of(property);
    if (kind == TR_COURSE_TWEEN)
        return tr_type_is_gradual(&property->type) && property->type.kind != TR_NUMBERS && !property->access->derived &&
               id != TR_PROP_LIFETIME && !goes_in_a_pair(id);
    return id == (kind == TR_COURSE_TURN || kind == TR_COURSE_FACING ? TR_PROP_ORIENTATION : TR_PROP_AT);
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

static tr_value evaluate(const tr_course *course, const tr_world *world, tr_node node)
{
    tr_progress_made progress = tr_timing_progress(&course->timing, tr_world_time(world));
    double done = progress.laps + progress.share, angle = course->degrees * done, room[4];
    tr_value a = value_of(course->a), b = value_of(course->b);
    switch (course->kind) {
    case TR_COURSE_LINE:
        return (tr_value){.vector = tr_add_scaled(a.vector, b.vector, done)};
    case TR_COURSE_TURN:
        return (tr_value){.quaternion = tr_quat_mul(a.quaternion, tr_quat_about(b.vector, angle))};
    case TR_COURSE_ELLIPSE:
        angle = tr_radians(remainder(angle, 360));
        return (tr_value){
            .vector = tr_add_scaled(tr_add_scaled(a.vector, b.vector, cos(angle)), vector_of(course->c), sin(angle))};
    case TR_COURSE_PATH:
        return (tr_value){.vector = tr_spline_point(course->spline, progress.share, &(tr_vec3){0})};
    case TR_COURSE_FACING:
        return (tr_value){.quaternion =
                              facing_along(course->spline, progress.share, tr_node_pose(world, node)->orientation)};
    default:
        return tr_value_mix(&tr_property_by_id(course->property)->type, &a, &b, progress.share, room);
    }
}

bool tr_course_holds(const tr_course *course, const tr_world *world, tr_node node)
{
    const tr_property *property = tr_property_by_id(course->property);
    tr_value expected = evaluate(course, world, node), actual = tr_node_get(world, node, property);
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

void tr_course_follow(const tr_course *course, tr_world *world, tr_node node)
{
    const tr_property *property = tr_property_by_id(course->property);
    tr_value value = evaluate(course, world, node);
    if (tr_value_in_range(&property->type, &value))
        property->access->set(world, node, property, &value);
}

/* The whole of one play, in the parent's frame. */
static bool stride_of(const tr_world *world, tr_node node, const tr_motion *motion, tr_vec3 *stride)
{
    *stride = tr_scale(motion->step.axis, motion->step.amount);
    if (motion->kind == TR_MOVE_ALONG) {
        *stride = tr_quat_rotate(tr_node_pose(world, node)->orientation, *stride);
        return true;
    }
    tr_axes axes = tr_node_world_axes(world, node);
    if (motion->kind == TR_MOVE_VIEW)
        *stride = tr_affine_vector(&(tr_affine){axes.side, axes.up, axes.forward}, *stride);
    if (motion->kind == TR_MOVE_LEVEL) {
        tr_vec3 heading = {axes.forward.x, 0, axes.forward.z};
        if (!tr_normalize(&heading))
            return false;
        *stride = tr_scale(heading, motion->step.amount);
    }
    return tr_node_localize_vector(world, node, *stride, stride);
}

static bool plot_move(tr_course *course, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_vec3 stride;
    if (!stride_of(world, node, motion, &stride))
        return false;
    course->kind = TR_COURSE_LINE;
    keep_vector(course->a, tr_add_scaled(tr_node_pose(world, node)->position, stride, -motion->step.done));
    keep_vector(course->b, stride);
    return true;
}

static bool plot_turn(tr_course *course, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_quat first = tr_quat_mul(tr_node_pose(world, node)->orientation,
                                tr_quat_about(motion->step.axis, -motion->step.amount * motion->step.done));
    *course = (tr_course){TR_COURSE_TURN, TR_PROP_ORIENTATION, course->timing, .degrees = motion->step.amount};
    memcpy(course->a, &first, sizeof first);
    keep_vector(course->b, motion->step.axis);
    return true;
}

static bool plot_tween(tr_course *course, tr_property_id id, tr_value from, tr_value to)
{
    const tr_property *property = tr_property_by_id(id);
    if (!tr_course_suits(TR_COURSE_TWEEN, property) || to.unset)
        return false;
    course->property = id;
    keep_value(course->a, property, &from);
    keep_value(course->b, property, &to);
    return true;
}

static tr_vec3 place_of(const tr_target_spot *target)
{
    return target->spot.node ? target->last : target->spot.offset;
}

static bool plot_journey(tr_course *course, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_value from = {0}, to = {0};
    return tr_node_localize_point(world, node, motion->go.from, &from.vector) &&
           tr_node_localize_point(world, node, place_of(&motion->go.to), &to.vector) &&
           plot_tween(course, TR_PROP_AT, from, to);
}

static bool plot_orbit(tr_course *course, const tr_world *world, tr_node node, const tr_motion *motion)
{
    tr_vec3 centre, arm, ahead;
    if (!tr_node_localize_point(world, node, tr_add(place_of(&motion->orbit.centre), motion->orbit.rise), &centre) ||
        !tr_node_localize_vector(world, node, motion->orbit.arm, &arm) ||
        !tr_node_localize_vector(world, node, tr_cross(motion->orbit.axis, motion->orbit.arm), &ahead))
        return false;
    course->kind = TR_COURSE_ELLIPSE;
    course->degrees = motion->orbit.degrees;
    keep_vector(course->a, tr_add(centre, motion->drift));
    keep_vector(course->b, arm);
    keep_vector(course->c, ahead);
    return true;
}

static bool plot(tr_course *course, const tr_world *world, tr_node node, const tr_motion *motion)
{
    switch (motion->kind) {
    case TR_TURN:
        return plot_turn(course, world, node, motion);
    case TR_GROW:
        return plot_tween(course, TR_PROP_SCALE, (tr_value){.vector = motion->growth.from},
                          (tr_value){.vector = tr_mul(motion->growth.from, motion->growth.factors)});
    case TR_TWEEN:
        return plot_tween(course, tr_property_id_of(motion->tween.property), motion->tween.from, motion->tween.to);
    case TR_GO:
        return plot_journey(course, world, node, motion);
    case TR_ORBIT:
        return plot_orbit(course, world, node, motion);
    default:
        return motion->kind < TR_TURN && plot_move(course, world, node, motion);
    }
}

void tr_courses_add(tr_courses *courses, const tr_world *world, tr_node node, const tr_motion *motion,
                    const tr_timing *timing)
{
    if (motion->kind >= TR_GROW && motion->rebasing)
        return;
    tr_course course = {TR_COURSE_TWEEN, TR_PROP_AT, *timing};
    if (plot(&course, world, node, motion))
        TR_PUSH(*courses, course);
    if (motion->kind != TR_TRAVEL)
        return;
    tr_spline *spline = motion->travel.spline;
    TR_PUSH(*courses, (tr_course){TR_COURSE_PATH, TR_PROP_AT, *timing, .spline = tr_spline_retain(spline)});
    if (motion->travel.facing)
        TR_PUSH(*courses,
                (tr_course){TR_COURSE_FACING, TR_PROP_ORIENTATION, *timing, .spline = tr_spline_retain(spline)});
}
