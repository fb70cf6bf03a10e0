/* Applies each kind of motion, at any point of its progress. */
#include "animation/motion.h"

#include "animation/owned_value.h"
#include "animation/steering.h"
#include "scene/components/line.h"
#include "scene/transform.h"

#include <string.h>

enum { POSITION = 1, YAW = 2, PITCH = 4, ROLL = 8, ORIENTATION = YAW | PITCH | ROLL };

static tr_property_id tweened(const tr_motion *m)
{
    return m->kind == TR_TWEEN ? tr_property_id_of(m->tween.property) : TR_NO_PROPERTY;
}

static unsigned pose_claimed(const tr_motion *m)
{
    tr_property_id id = tweened(m);
    if (id == TR_PROP_AT || m->kind == TR_FOLLOW_PATH || m->kind == TR_GO || m->kind == TR_ORBIT)
        return POSITION;
    if (id == TR_PROP_ORIENTATION || m->kind == TR_AIM)
        return ORIENTATION;
    return id == TR_PROP_YAW ? YAW : id == TR_PROP_PITCH ? PITCH : id == TR_PROP_ROLL ? ROLL : 0;
}

bool tr_motions_clash(const tr_motion *a, const tr_motion *b)
{
    if (tr_motion_is_relative(a) || tr_motion_is_relative(b))
        return false;
    return (pose_claimed(a) & pose_claimed(b)) || (a->kind == b->kind && tweened(a) == tweened(b));
}

bool tr_motion_turns(const tr_motion *motion)
{
    return (motion->kind >= TR_TURN && motion->kind <= TR_LOOK_UP) || (pose_claimed(motion) & ORIENTATION);
}

tr_node tr_motion_leader(const tr_motion *motion)
{
    return motion->kind == TR_GO      ? motion->go.to.spot.node
           : motion->kind == TR_ORBIT ? motion->orbit.centre.spot.node
           : motion->kind == TR_AIM   ? motion->aim.at.spot.node
                                      : TR_WORLD;
}

static tr_vec3 locate(const tr_world *world, tr_target_spot *target)
{
    if (!target->spot.node)
        return target->spot.offset;
    if (tr_node_exists(world, target->spot.node))
        target->last = tr_add(tr_node_world_position(world, target->spot.node), target->spot.offset);
    return target->last;
}

/* Whatever else has moved the object meanwhile is added in. */
static void put(tr_motion *m, const tr_subject *s, tr_vec3 position)
{
    tr_node parent = tr_node_parent(s->world, s->node);
    m->drift =
        parent == m->parent ? tr_add(m->drift, tr_sub(tr_node_pose(s->world, s->node)->position, m->written)) : TR_ZERO;
    m->parent = parent;
    m->written = tr_add(position, m->drift);
    tr_node_set_position(s->world, s->node, m->written);
    if (s->tracking->order.count)
        tr_tracker_was_placed(s->tracking, s->world, s->node);
}

static void put_in_world(tr_motion *m, const tr_subject *s, tr_vec3 position)
{
    if (tr_node_localize_point(s->world, s->node, position, &position))
        put(m, s, position);
}

static double roll_of(const tr_motion *m, const tr_subject *s)
{
    if (m->rebasing)
        return tr_quat_angles(tr_rebased_orientation(m->rebasing, s->world, s->node)).roll;
    return tr_node_angles(s->world, s->node).roll;
}

/* Facing a direction levels the object, so its roll is put back afterwards. That lets it bank while it follows a path
 * or aims. */
static void restore_roll(const tr_subject *s, double roll)
{
    tr_turn(s->world, s->node, TR_AXIS_Z, roll);
}

static void shift(const tr_subject *s, tr_vec3 step)
{
    tr_move_in_world(s->world, s->node, step);
    tr_tracker_was_moved(s->tracking, s->world, s->node, step);
}

static void take_step(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    double done = progress.laps + progress.share, amount = m->step.amount * (done - m->step.done);
    m->step.done = done;
    m->step.steps++;
    if (m->kind == TR_MOVE_ALONG) {
        tr_move_along(s->world, s->node, m->step.axis, amount);
    } else if (m->kind == TR_TURN) {
        tr_turn(s->world, s->node, m->step.axis, amount);
    } else if (m->kind == TR_MOVE_VIEW) {
        tr_axes axes = tr_node_world_axes(s->world, s->node);
        shift(s, tr_affine_vector(&(tr_affine){axes.side, axes.up, axes.forward}, tr_scale(m->step.axis, amount)));
    } else if (m->kind == TR_MOVE_IN_WORLD) {
        shift(s, tr_scale(m->step.axis, amount));
    } else if (m->kind == TR_MOVE_LEVEL) {
        tr_move_level(s->world, s->node, amount);
    } else {
        (m->kind == TR_LOOK_LEFT ? tr_camera_turn : tr_camera_pitch)(s->world, s->node, amount);
    }
}

static double growth_since(double written, double present)
{
    return written != 0 ? present / written : 1;
}

/* `from` takes in whatever else has scaled the object since this wrote it. */
static double grown(double *from, double written, double present, double factor, tr_timing_phase progress)
{
    *from *= growth_since(written, present);
    double now = progress.share == 1 ? factor : 1 + (factor - 1) * progress.share;
    double earlier = progress.laps ? tr_clamp(pow(factor, progress.laps), -1e100, 1e100) : 1;
    return tr_clamp(*from * earlier * now, -TR_MAX_SCALE, TR_MAX_SCALE);
}

static void grow(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    tr_vec3 *from = &m->growth.from, was = m->growth.written, is = tr_node_pose(s->world, s->node)->scale;
    tr_vec3 by = m->growth.factors;
    m->growth.written =
        (tr_vec3){grown(&from->x, was.x, is.x, by.x, progress), grown(&from->y, was.y, is.y, by.y, progress),
                  grown(&from->z, was.z, is.z, by.z, progress)};
    tr_node_set_scale(s->world, s->node, m->growth.written);
}

/* Moves a tween's end by whatever else has turned or scaled the object since it was `was`. */
static void add_outside_change(tr_property_id id, const tr_value *was, const tr_value *is, tr_value *end)
{
    if (id == TR_PROP_ORIENTATION) {
        if (tr_quat_degrees_between(was->quaternion, is->quaternion) > 1e-12)
            end->quaternion =
                tr_quat_mul(end->quaternion, tr_quat_mul(tr_quat_inverse(was->quaternion), is->quaternion));
    } else if (id == TR_PROP_SCALE) {
        end->vector = tr_mul(end->vector, (tr_vec3){growth_since(was->vector.x, is->vector.x),
                                                    growth_since(was->vector.y, is->vector.y),
                                                    growth_since(was->vector.z, is->vector.z)});
    } else if (is->number != was->number) {
        end->number = tr_tidy(end->number + remainder(is->number - was->number, 360), 1e6);
    }
}

static void tween_rebased_angle(tr_motion *m, const tr_subject *s, double share)
{
    double last = m->tween.written.number;
    double outside = remainder(tr_rebased_angle(m->rebasing, s->world, s->node, tweened(m), last) - last, 360);
    if (fabs(outside) > 1e-9) {
        m->tween.from.number += outside;
        m->tween.to.number += outside;
    }
    m->tween.written.number = m->tween.from.number + (m->tween.to.number - m->tween.from.number) * share;
    tr_set_rebased_angle(m->rebasing, s->world, s->node, tweened(m), last, m->tween.written.number);
}

static void tween(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    tr_property_id id = tweened(m);
    if (id == TR_PROP_AT) {
        put(m, s,
            progress.share == 1 ? m->tween.to.vector
                                : tr_mix(m->tween.from.vector, m->tween.to.vector, progress.share));
        return;
    }
    if (m->rebasing && tr_is_angle(id)) {
        tween_rebased_angle(m, s, progress.share);
        return;
    }
    if (id == TR_PROP_POINTS) {
        tr_line_morph(s->world, s->node, m->tween.from.points, m->tween.to.points, progress.share);
        return;
    }
    bool adds_up = id == TR_PROP_SCALE || (pose_claimed(m) & ORIENTATION);
    if (adds_up) {
        tr_value present = tr_node_get(s->world, s->node, m->tween.property);
        add_outside_change(id, &m->tween.written, &present, &m->tween.from);
        add_outside_change(id, &m->tween.written, &present, &m->tween.to);
    }
    double buffer[TR_MOST_COMPONENTS];
    tr_error ignored; /* such as -near overtaking -far for a moment */
    tr_node_set(s->world, s->node, id,
                tr_value_mix(&m->tween.property->type, &m->tween.from, &m->tween.to, progress.share, buffer), &ignored);
    if (adds_up)
        m->tween.written = tr_node_get(s->world, s->node, m->tween.property);
}

static void tint(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    double buffer[4];
    tr_world_settings settings = *tr_world_get_settings(s->world);
    *(m->kind == TR_TINT_FADE ? &settings.fade : &settings.background) =
        tr_value_mix(&tr_property_by_id(TR_PROP_COLOR)->type, &(tr_value){.color = m->tint.from},
                     &(tr_value){.color = m->tint.to}, progress.share, buffer)
            .color;
    tr_world_set_settings(s->world, &settings);
}

static void follow_path(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    tr_vec3 direction;
    tr_vec3 point = tr_spline_point(m->path.spline, progress.share, &direction);
    put(m, s, m->rebasing ? tr_affine_point(&m->rebasing->place, point) : point);
    tr_axes axes = tr_quat_axes(tr_rebased_orientation(m->rebasing, s->world, s->node));
    if (!m->path.facing || !tr_axes_facing(direction, TR_AXIS_Y, axes.side, &axes))
        return;
    double roll = roll_of(m, s);
    tr_set_rebased_orientation(m->rebasing, s->world, s->node, tr_quat_from_axes(axes));
    restore_roll(s, roll);
}

static void go(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    tr_vec3 to = locate(s->world, &m->go.to);
    put_in_world(m, s, progress.share == 1 ? to : tr_mix(m->go.from, to, progress.share));
}

static void begin_orbit(tr_motion *m, const tr_subject *s)
{
    tr_vec3 offset = tr_sub(tr_node_world_position(s->world, s->node), locate(s->world, &m->orbit.centre));
    tr_vec3 axis = m->orbit.axis, outward = m->orbit.arm = tr_add_scaled(offset, axis, -tr_dot(offset, axis));
    m->orbit.rise = tr_sub(offset, outward);
    if (m->orbit.radius < 0)
        return;
    tr_axes spare;
    if (!(tr_length(outward) > 1e-9 && tr_normalize(&outward)) &&
        tr_axes_facing(axis, (tr_vec3){0, 0, -1}, TR_AXIS_X, &spare))
        outward = spare.side;
    m->orbit.arm = tr_scale(outward, m->orbit.radius);
}

static void orbit(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    tr_vec3 centre = locate(s->world, &m->orbit.centre);
    tr_quat turn = tr_quat_about(m->orbit.axis, m->orbit.degrees * (progress.laps + progress.share));
    put_in_world(m, s, tr_add(centre, tr_add(tr_quat_rotate(turn, m->orbit.arm), m->orbit.rise)));
    if (m->orbit.facing)
        tr_aim_at(s->world, s->node, centre, false);
}

/* Interpolates yaw and pitch, which unlike the shortest turn keeps the horizon level. */
static void aim(tr_motion *m, const tr_subject *s, tr_timing_phase progress)
{
    double banked = remainder(roll_of(m, s) - m->aim.written_roll, 360);
    m->aim.added_roll += fabs(banked) > 1e-9 ? banked : 0;
    if (m->aim.is_direction)
        tr_aim_along(s->world, s->node, m->aim.at.spot.offset);
    else
        tr_aim_at(s->world, s->node, locate(s->world, &m->aim.at), false);
    if (progress.share != 1) {
        tr_angles from = m->aim.from, to = tr_quat_angles(tr_rebased_orientation(m->rebasing, s->world, s->node));
        m->aim.yaw += remainder(to.yaw - m->aim.yaw, 360);
        tr_vec3 mixed =
            tr_mix((tr_vec3){from.yaw, from.pitch, from.roll},
                   (tr_vec3){m->aim.yaw, to.pitch, from.roll + remainder(to.roll - from.roll, 360)}, progress.share);
        tr_set_rebased_orientation(m->rebasing, s->world, s->node,
                                   tr_quat_from_angles((tr_angles){mixed.x, mixed.y, mixed.z}));
    }
    restore_roll(s, m->aim.added_roll);
    m->aim.written_roll = roll_of(m, s);
}

void tr_motion_begin(tr_motion *m, const tr_subject *s)
{
    if (m->kind < TR_GROW)
        return;
    const tr_pose *pose = tr_node_pose(s->world, s->node);
    m->written = pose->position;
    m->parent = tr_node_parent(s->world, s->node);
    if (m->kind == TR_GROW) {
        m->growth.from = m->growth.written = pose->scale;
    } else if (m->kind == TR_TWEEN) {
        if (tr_is_angle(tweened(m)))
            tr_node_unwrap_angle(s->world, s->node, m->tween.property->field, m->tween.to.number);
        tr_value present = tr_node_get(s->world, s->node, m->tween.property);
        m->tween.from = tr_value_keep(&m->tween.property->type, &present);
        m->tween.to = tr_value_keep(&m->tween.property->type, &m->tween.to);
        m->tween.written = present;
    } else if (m->kind == TR_FOLLOW_PATH) {
        tr_spline_retain(m->path.spline);
    } else if (m->kind == TR_GO) {
        m->go.from = tr_node_world_position(s->world, s->node);
    } else if (m->kind == TR_ORBIT) {
        begin_orbit(m, s);
    } else if (m->kind == TR_AIM) {
        m->aim.from = tr_quat_angles(pose->orientation);
        m->aim.yaw = m->aim.from.yaw;
        m->aim.written_roll = roll_of(m, s);
    }
}

void tr_motion_rebase(tr_motion *m, const tr_subject *s, const tr_rebasing *change)
{
    if (m->kind == TR_MOVE_ALONG)
        m->step.amount *= tr_length(tr_mul(m->step.axis, change->growth));
    if (m->kind < TR_GROW)
        return;
    m->written = tr_affine_point(&change->place, m->written);
    m->drift = tr_affine_vector(&change->place, m->drift);
    m->parent = tr_node_parent(s->world, s->node);
    if (m->kind == TR_GROW) {
        m->growth.from = tr_mul(m->growth.from, change->growth);
        m->growth.written = tr_mul(m->growth.written, change->growth);
    } else if (m->kind == TR_FOLLOW_PATH || m->kind == TR_AIM || tr_is_angle(tweened(m))) {
        tr_rebasing_add(&m->rebasing, change);
    } else if (m->kind == TR_TWEEN) {
        m->tween.from = tr_rebased_value(change, tweened(m), m->tween.from);
        m->tween.to = tr_rebased_value(change, tweened(m), m->tween.to);
        m->tween.written = tr_rebased_value(change, tweened(m), m->tween.written);
    }
}

void tr_motion_free(tr_motion *motion)
{
    if (motion->kind >= TR_GROW)
        free(motion->rebasing);
    if (motion->kind == TR_TWEEN) {
        tr_value_drop(&motion->tween.property->type, &motion->tween.from);
        tr_value_drop(&motion->tween.property->type, &motion->tween.to);
    } else if (motion->kind == TR_FOLLOW_PATH) {
        tr_spline_release(motion->path.spline);
    }
}

void tr_motion_apply(tr_motion *motion, const tr_subject *subject, tr_timing_phase progress)
{
    static void (*const appliers[TR_MOTION_KIND_COUNT])(tr_motion *, const tr_subject *,
                                                        tr_timing_phase) = {[TR_GROW] = grow,
                                                                            [TR_TWEEN] = tween,
                                                                            [TR_FOLLOW_PATH] = follow_path,
                                                                            [TR_TINT_BACKGROUND] = tint,
                                                                            [TR_TINT_FADE] = tint,
                                                                            [TR_GO] = go,
                                                                            [TR_ORBIT] = orbit,
                                                                            [TR_AIM] = aim};
    if (motion->kind < TR_GROW)
        take_step(motion, subject, progress);
    else if (appliers[motion->kind])
        appliers[motion->kind](motion, subject, progress);
}

void tr_motion_round_off(const tr_motion *motion, const tr_subject *s)
{
    if (motion->kind >= TR_GROW)
        return;
    tr_pose pose = *tr_node_pose(s->world, s->node);
    double slack = 32 + motion->step.steps / 8;
    if (!tr_motion_turns(motion)) {
        tr_vec3 at = pose.position;
        double size = tr_max(tr_largest(tr_abs(at)), fabs(motion->step.amount)) * slack;
        tr_node_set_position(s->world, s->node,
                             (tr_vec3){tr_tidy(at.x, size), tr_tidy(at.y, size), tr_tidy(at.z, size)});
        return;
    }
    tr_angles angles = tr_quat_angles(pose.orientation);
    double size = 360 * 32 * slack;
    tr_quat tidy = tr_quat_from_angles(
        (tr_angles){tr_tidy(angles.yaw, size), tr_tidy(angles.pitch, size), tr_tidy(angles.roll, size)});
    if (tr_quat_degrees_between(tidy, pose.orientation) < 1e-7) /* near the vertical, the angles are themselves rough */
        tr_node_set_orientation(s->world, s->node, tidy);
}
