/* What a script does to bodies: impulses, forces and hinges. */
#include "physics/state.h"
#include "scene/node.h"

static bool read_body(tr_physics *physics, tr_node body, tr_rigid_body *rigid, tr_error *err)
{
    tr_node root = tr_node_rigid_root(physics->world, body);
    if (!root)
        return tr_fail(err, TR_OBJECT, "that object is no rigid body; give it a -mass first");
    if (root != body)
        return tr_fail(err, TR_OBJECT, "that object is a part of a rigid body; use the whole, which has the -mass");
    if (!tr_rigid_body_read(physics, body, rigid))
        return tr_fail(err, TR_OBJECT, "that body is out of play: it is hidden, scaled to nothing or over %g m across",
                       TR_MAX_RIGID_SIZE);
    tr_colliders_free(&rigid->colliders);
    return true;
}

static tr_vec3 moment_of(const tr_rigid_body *rigid, const tr_push *push)
{
    tr_vec3 arm = push->point ? tr_sub(*push->point, rigid->transform.position) : TR_ZERO;
    return tr_add(push->angular, tr_cross(arm, push->linear));
}

static void add_impulse(tr_rigid_body *rigid, tr_vec3 linear, tr_vec3 angular)
{
    tr_vec3 own = tr_scale(tr_inverse_rotate(rigid->transform.rotation, angular), 1 / rigid->mass), gain;
    rigid->velocity = tr_add_scaled(rigid->velocity, linear, 1 / rigid->mass);
    if (tr_affine_solve(&rigid->inertia, own, &gain))
        rigid->spin = tr_add(rigid->spin, tr_quat_rotate(rigid->transform.rotation, gain));
}

bool tr_physics_check_push(tr_physics *physics, tr_node body, const tr_push *push, tr_error *err)
{
    tr_rigid_body rigid;
    if (!read_body(physics, body, &rigid, err))
        return false;
    const tr_physics_row *row = tr_physics_find_row(physics, body);
    double share = push->seconds > 0 ? push->seconds : 1;
    add_impulse(&rigid, tr_scale(push->linear, share), tr_scale(moment_of(&rigid, push), share));
    if (row)
        add_impulse(&rigid, tr_scale(row->force, push->seconds), tr_scale(row->torque, push->seconds));
    return tr_check_rigid_speed(rigid.velocity, tr_scale(rigid.spin, tr_degrees(1)), err);
}

void tr_physics_push(tr_physics *physics, tr_node body, const tr_push *push)
{
    tr_rigid_body rigid;
    TR_REQUIRE(read_body(physics, body, &rigid, &(tr_error){0}));
    tr_physics_row *row = tr_physics_row_of(physics, body);
    if (push->seconds > 0) {
        row->force = tr_add(row->force, push->linear);
        row->torque = tr_add(row->torque, moment_of(&rigid, push));
    } else {
        add_impulse(&rigid, push->linear, moment_of(&rigid, push));
        tr_rigid_body_write_motion(physics->world, &rigid);
    }
    tr_physics_wake(physics, body);
}

const tr_hinge *tr_hinge_of(const tr_physics *physics, tr_node body)
{
    const tr_physics_row *row = tr_physics_find_row(physics, body);
    if (!row || !row->hinge.exists)
        return NULL;
    return !row->hinge.def.base || tr_node_exists(physics->world, row->hinge.def.base) ? &row->hinge : NULL;
}

static void prune_hinged(tr_physics *physics, tr_physics_row *base)
{
    size_t kept = 0;
    TR_EACH (body, base->hinged) {
        const tr_hinge *hinge = tr_hinge_of(physics, *body);
        if (hinge && hinge->def.base == base->node)
            base->hinged.items[kept++] = *body;
    }
    base->hinged.count = kept;
}

bool tr_physics_hinge(tr_physics *physics, tr_node body, tr_hinge_def def, tr_error *err)
{
    tr_rigid_body rigid;
    if (!read_body(physics, body, &rigid, err))
        return false;
    if (def.base && tr_node_contains(physics->world, body, def.base))
        return tr_fail(err, TR_CYCLE, "a body cannot hang on itself or on a part of itself");
    if (!tr_normalize(&def.axis))
        return tr_fail(err, TR_VALUE, "the axis must not be 0 0 0");
    if (tr_distance(def.point, rigid.transform.position) > TR_MAX_RIGID_SIZE)
        return tr_fail(err, TR_LIMIT, "a hinge can be at most %g m from its body", TR_MAX_RIGID_SIZE);
    tr_rigid_transform base = tr_rigid_transform_of(physics->world, def.base),
                       own = tr_rigid_transform_of(physics->world, body);
    if (!tr_finite(base.position))
        return tr_fail(err, TR_LIMIT, "what it would hang on is too far away");
    tr_physics_unhinge(physics, body);
    if (def.base) {
        tr_physics_row *row = tr_physics_row_of(physics, def.base);
        prune_hinged(physics, row);
        TR_PUSH(row->hinged, body);
    }
    tr_physics_row_of(physics, body)->hinge =
        (tr_hinge){true,
                   {def.base, tr_inverse_rotate(base.rotation, tr_sub(def.point, base.position)),
                    tr_inverse_rotate(base.rotation, def.axis)},
                   {tr_inverse_rotate(base.rotation, tr_sub(own.position, base.position)),
                    tr_quat_mul(tr_quat_inverse(base.rotation), own.rotation)},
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
    tr_quat base = tr_rigid_transform_of(physics->world, hinge->def.base).rotation;
    tr_quat now = tr_quat_mul(tr_quat_inverse(base), tr_rigid_transform_of(physics->world, body).rotation);
    tr_quat swing = tr_quat_mul(now, tr_quat_inverse(hinge->rest.rotation));
    double half = atan2(tr_dot((tr_vec3){swing.x, swing.y, swing.z}, hinge->def.axis), swing.w);
    return remainder(tr_degrees(2 * half), 360);
}
