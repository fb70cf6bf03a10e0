/* What a script does to bodies: pushes and hinges. */
#include "physics/state.h"
#include "scene/node.h"

static bool read_body(tr_physics *physics, tr_node body, tr_rigid_body *figure, tr_error *err)
{
    tr_node whole = tr_node_rigid_root(physics->world, body);
    if (!whole)
        return tr_fail(err, TR_OBJECT, "that object is no rigid body; give it a -mass first");
    if (whole != body)
        return tr_fail(err, TR_OBJECT, "that object is a part of a rigid body; use the whole, which has the -mass");
    if (!tr_rigid_body_read(physics, body, figure))
        return tr_fail(err, TR_OBJECT, "that body is out of play: it is hidden, scaled to nothing or over %g m across",
                       TR_MAX_RIGID_SIZE);
    tr_colliders_free(&figure->colliders);
    return true;
}

static tr_vec3 moment_of(const tr_rigid_body *figure, const tr_push *push)
{
    tr_vec3 arm = push->point ? tr_sub(*push->point, figure->placing.at) : TR_ZERO;
    return tr_add(push->angular, tr_cross(arm, push->linear));
}

static void add_impulse(tr_rigid_body *figure, tr_vec3 linear, tr_vec3 angular)
{
    tr_vec3 own = tr_scale(tr_unturned(figure->placing.turn, angular), 1 / figure->mass), gain;
    figure->velocity = tr_add_scaled(figure->velocity, linear, 1 / figure->mass);
    if (tr_affine_solve(&figure->inertia, own, &gain))
        figure->spin = tr_add(figure->spin, tr_quat_rotate(figure->placing.turn, gain));
}

bool tr_physics_check_push(tr_physics *physics, tr_node body, const tr_push *push, tr_error *err)
{
    tr_rigid_body figure;
    if (!read_body(physics, body, &figure, err))
        return false;
    const tr_physics_row *row = tr_physics_find_row(physics, body);
    double share = push->seconds > 0 ? push->seconds : 1;
    add_impulse(&figure, tr_scale(push->linear, share), tr_scale(moment_of(&figure, push), share));
    if (row)
        add_impulse(&figure, tr_scale(row->force, push->seconds), tr_scale(row->torque, push->seconds));
    return tr_check_rigid_speed(figure.velocity, tr_scale(figure.spin, tr_degrees(1)), err);
}

void tr_physics_push(tr_physics *physics, tr_node body, const tr_push *push)
{
    tr_rigid_body figure;
    TR_REQUIRE(read_body(physics, body, &figure, &(tr_error){0}));
    tr_physics_row *row = tr_physics_row_of(physics, body);
    if (push->seconds > 0) {
        row->force = tr_add(row->force, push->linear);
        row->torque = tr_add(row->torque, moment_of(&figure, push));
    } else {
        add_impulse(&figure, push->linear, moment_of(&figure, push));
        tr_rigid_body_write_motion(physics->world, &figure);
    }
    tr_physics_wake(physics, body);
}

const tr_hinge *tr_hinge_of(const tr_physics *physics, tr_node body)
{
    const tr_physics_row *row = tr_physics_find_row(physics, body);
    if (!row || !row->hinge.exists)
        return NULL;
    return !row->hinge.place.post || tr_node_exists(physics->world, row->hinge.place.post) ? &row->hinge : NULL;
}

static void drop_loose(tr_physics *physics, tr_physics_row *post)
{
    size_t kept = 0;
    TR_EACH (body, post->hung) {
        const tr_hinge *hinge = tr_hinge_of(physics, *body);
        if (hinge && hinge->place.post == post->node)
            post->hung.items[kept++] = *body;
    }
    post->hung.count = kept;
}

bool tr_physics_hinge(tr_physics *physics, tr_node body, tr_hinge_def place, tr_error *err)
{
    tr_rigid_body figure;
    if (!read_body(physics, body, &figure, err))
        return false;
    if (place.post && tr_node_contains(physics->world, body, place.post))
        return tr_fail(err, TR_CYCLE, "a body cannot hang on itself or on a part of itself");
    if (!tr_normalize(&place.axis))
        return tr_fail(err, TR_VALUE, "the axis must not be 0 0 0");
    if (tr_distance(place.point, figure.placing.at) > TR_MAX_RIGID_SIZE)
        return tr_fail(err, TR_LIMIT, "a hinge can be at most %g m from its body", TR_MAX_RIGID_SIZE);
    tr_placing post = tr_placing_of(physics->world, place.post), own = tr_placing_of(physics->world, body);
    if (!tr_finite(post.at))
        return tr_fail(err, TR_LIMIT, "what it would hang on is too far away");
    tr_physics_unhinge(physics, body);
    if (place.post) {
        tr_physics_row *row = tr_physics_row_of(physics, place.post);
        drop_loose(physics, row);
        TR_PUSH(row->hung, body);
    }
    tr_physics_row_of(physics, body)->hinge = (tr_hinge){
        true,
        {place.post, tr_unturned(post.turn, tr_sub(place.point, post.at)), tr_unturned(post.turn, place.axis)},
        {tr_unturned(post.turn, tr_sub(own.at, post.at)), tr_quat_mul(tr_quat_inverse(post.turn), own.turn)},
        {-INFINITY, INFINITY, 0, 0}};
    tr_physics_wake(physics, body);
    return true;
}

void tr_physics_unhinge(tr_physics *physics, tr_node body)
{
    if (!tr_hinge_of(physics, body))
        return;
    tr_physics_row_of(physics, body)->hinge = (tr_hinge){0};
    tr_physics_wake(physics, body);
}

const tr_hinge_drive *tr_physics_hinge_drive(const tr_physics *physics, tr_node body)
{
    const tr_hinge *hinge = tr_hinge_of(physics, body);
    return hinge ? &hinge->drive : NULL;
}

void tr_physics_drive_hinge(tr_physics *physics, tr_node body, tr_hinge_drive drive)
{
    tr_physics_row_of(physics, body)->hinge.drive = drive;
    tr_physics_wake(physics, body);
}

double tr_physics_hinge_angle(const tr_physics *physics, tr_node body)
{
    const tr_hinge *hinge = tr_hinge_of(physics, body);
    tr_quat post = tr_placing_of(physics->world, hinge->place.post).turn;
    tr_quat now = tr_quat_mul(tr_quat_inverse(post), tr_placing_of(physics->world, body).turn);
    tr_quat swing = tr_quat_mul(now, tr_quat_inverse(hinge->rest.turn));
    double half = atan2(tr_dot((tr_vec3){swing.x, swing.y, swing.z}, hinge->place.axis), swing.w);
    return remainder(tr_degrees(2 * half), 360);
}
