/* A mouse joint: a critically damped spring of limited force, which draws a point of a body to a target. Being only a
 * force, it yields to contacts and hinges, and the body keeps its speed when it is let go. */
#include "physics/state.h"

/* For each second. The spring asks for a speed of CLOSING_RATE times the gap; four times that rate damps it critically.
 */
static const double CLOSING_RATE = 20, SPEED_GAIN = 4 * CLOSING_RATE, SPIN_DAMPING = 10;

/* The greatest acceleration, in metres a second each second, or for a large body in its radii. */
static const double STRONGEST_PULL = 150, STRONGEST_PULL_IN_RADII = 150;

void tr_physics_grab(tr_physics *physics, tr_node body, tr_vec3 point, bool is_level)
{
    tr_rigid_body rigid;
    if (!tr_rigid_body_read(physics, body, &rigid))
        return;
    tr_colliders_free(&rigid.colliders);
    /* A free body is held by its centre of mass, so that it neither dangles nor tips over, and can be stacked. */
    tr_vec3 centre = rigid.transform.position, held = tr_hinge_of(physics, body) ? point : centre;
    tr_physics_row_of(physics, body)->pull = (tr_pull){
        true, is_level, tr_inverse_rotate(rigid.transform.rotation, tr_sub(held, centre)), tr_sub(held, point), point};
}

void tr_physics_pull(tr_physics *physics, tr_node body, tr_vec3 target)
{
    tr_physics_row_of(physics, body)->pull.target = target;
    tr_physics_wake(physics, body);
}

void tr_physics_let_go(tr_physics *physics, tr_node body)
{
    tr_physics_row_of(physics, body)->pull = (tr_pull){0};
    tr_physics_wake(physics, body);
}

double tr_strongest_pull(const tr_physics_row *row, const tr_rigid_body *rigid)
{
    return row->pull.exists ? tr_max(STRONGEST_PULL, STRONGEST_PULL_IN_RADII * rigid->radius) : 0;
}

/* The acceleration of the end of `arm` under a force there of one newton for each kilogram. In the body's frame. */
static tr_vec3 response_to(const tr_rigid_body *rigid, tr_vec3 arm, tr_vec3 force)
{
    tr_vec3 turning;
    bool turns = tr_affine_solve(&rigid->inertia, tr_cross(arm, force), &turning);
    return turns ? tr_add(force, tr_cross(turning, arm)) : force;
}

static tr_vec3 no_longer_than(tr_vec3 vector, double most)
{
    double length = tr_length(vector);
    return length > most ? tr_scale(vector, most / length) : vector;
}

/* On a fixed hinge the held point can only go round a circle. Straining for a target that is off it would use up the
 * spring's strength, and leave too little for damping. So this gives the gap along the circle's tangent, as an arc. */
static tr_vec3 gap_round_hinge(dJointID hinge, tr_vec3 held, tr_vec3 gap)
{
    dVector3 anchor, direction;
    dJointGetHingeAnchor(hinge, anchor);
    dJointGetHingeAxis(hinge, direction);
    tr_vec3 axis = tr_from_ode(direction), spoke = tr_sub(held, tr_from_ode(anchor));
    tr_vec3 tangent = tr_cross(axis, spoke), target = tr_add(spoke, gap);
    return tr_scale(tangent, atan2(tr_dot(target, tangent), tr_dot(target, tr_cross(tangent, axis))));
}

/* Of the held point, which is at the end of `arm`. */
static tr_vec3 wanted_acceleration(const tr_island *island, const tr_island_member *member, tr_vec3 arm)
{
    const tr_pull *pull = &member->row->pull;
    tr_vec3 held = tr_add(tr_from_ode(dBodyGetPosition(member->body)), arm);
    tr_vec3 gap = tr_sub(tr_sub(tr_add(pull->target, pull->offset), island->origin), held);
    tr_vec3 velocity = tr_add(tr_from_ode(dBodyGetLinearVel(member->body)),
                              tr_cross(tr_from_ode(dBodyGetAngularVel(member->body)), arm));
    if (pull->is_level)
        gap.y = velocity.y = 0;
    if (member->hinge && !dJointGetBody(member->hinge, 1))
        gap = gap_round_hinge(member->hinge, held, gap);
    /* No faster than it can stop from in time. */
    double strongest = tr_strongest_pull(member->row, &member->rigid);
    tr_vec3 wanted = no_longer_than(tr_scale(gap, CLOSING_RATE), sqrt(strongest * tr_length(gap)));
    return no_longer_than(tr_scale(tr_sub(wanted, velocity), SPEED_GAIN), strongest);
}

void tr_physics_add_pull(const tr_physics *physics, const tr_island *island, const tr_island_member *member,
                         double seconds)
{
    const tr_pull *pull = &member->row->pull;
    const tr_rigid_body *rigid = &member->rigid;
    if (!pull->exists)
        return;
    const dReal *q = dBodyGetQuaternion(member->body);
    tr_quat rotation = {q[1], q[2], q[3], q[0]};
    tr_vec3 arm = tr_quat_rotate(rotation, pull->anchor), own;
    tr_affine response = {.x = response_to(rigid, pull->anchor, TR_AXIS_X),
                          .y = response_to(rigid, pull->anchor, TR_AXIS_Y),
                          .z = response_to(rigid, pull->anchor, TR_AXIS_Z)};
    if (!tr_affine_solve(&response, tr_inverse_rotate(rotation, wanted_acceleration(island, member, arm)), &own) ||
        !tr_finite(own))
        return;
    tr_vec3 force = tr_scale(tr_quat_rotate(rotation, own), rigid->mass), torque = tr_cross(arm, force);
    if (!pull->is_level)
        force = tr_add_scaled(force, physics->gravity, -rigid->mass);
    dBodyAddForce(member->body, force.x, force.y, force.z);
    dBodyAddTorque(member->body, torque.x, torque.y, torque.z);
    /* What is slid along the ground stays free to roll. */
    if (!pull->is_level && !member->hinge) {
        tr_vec3 spin = tr_scale(tr_from_ode(dBodyGetAngularVel(member->body)), exp(-SPIN_DAMPING * seconds));
        dBodySetAngularVel(member->body, spin.x, spin.y, spin.z);
    }
}
