/* Contact response. ODE's own restitution and its Baumgarte correction of overlaps both add energy, so each is replaced
 * by a separate solve before the substep: impacts change only velocities, and overlaps only positions (split
 * impulses). */
#include "physics/state.h"

enum { MOST_IMPACT_ROUNDS = 16, SEPARATION_ITERATIONS = 10 };

/* A box that lands flat stays flat only if its corners get equal impulses. */
enum { LONE_BODY_ITERATIONS = 400 };

/* A share of the radius, which brings a rolling ball to rest in the end. */
static const double ROLLING_RESISTANCE = 0.02;

/* What hits no faster than it would after falling for this long comes to rest. */
static const double SHORTEST_FALL = 0.03;

/* An overlap up to this deep is left to ODE, whose correction of it is slower than a still body moves. */
static const double SHALLOW = TR_LINEAR_SLOP + 3e-4;

/* The share of an older overlap that one substep takes out. */
static const double SEPARATION_SHARE = 0.5;

/* The most potential energy that limit_energy takes back, as a share of the impulses' own energy. */
static const double MOST_LIFT_REPAID = 0.02;

static double rolling_radius(const tr_collider *collider)
{
    bool rolls = collider->kind != TR_BOX_COLLIDER && dGeomGetBody(collider->geom);
    return rolls ? tr_min(collider->half.x, collider->half.y) : 0;
}

static void attach(tr_physics *physics, const tr_contact_point *point, const dContact *contact)
{
    dJointAttach(dJointCreateContact(physics->solver, physics->contacts, contact), dGeomGetBody(point->own->geom),
                 dGeomGetBody(point->other->geom));
}

/* Makes a contact joint, at which the two must separate at that speed or more. */
static void add_joint(tr_physics *physics, const tr_contact_point *point, double separating_speed)
{
    const tr_collider *own = point->own, *other = point->other;
    double friction = sqrt(own->material.friction * other->material.friction);
    double rolling = ROLLING_RESISTANCE * tr_min(friction, 1) * tr_max(rolling_radius(own), rolling_radius(other));
    dContact contact = {.geom = point->contact};
    dVector3 across;
    dPlaneSpace(point->contact.normal, contact.fdir1, across);
    contact.surface =
        (dSurfaceParameters){.mode = dContactApprox1 | dContactFDir1 | dContactMotion1 | dContactMotion2 |
                                     dContactMotionN | (rolling > 0 ? dContactRolling : 0),
                             .mu = friction,
                             .rho = rolling,
                             .motion1 = tr_dot(other->velocity, tr_from_ode(contact.fdir1)),
                             .motion2 = tr_dot(other->velocity, tr_from_ode(across)),
                             .motionN = tr_dot(other->velocity, tr_from_ode(point->contact.normal)) + separating_speed};
    attach(physics, point, &contact);
}

static tr_vec3 velocity_at(const tr_collider *collider, const dReal *point)
{
    dBodyID body = dGeomGetBody(collider->geom);
    if (!body)
        return collider->velocity;
    dVector3 velocity;
    dBodyGetPointVel(body, point[0], point[1], point[2], velocity);
    return tr_from_ode(velocity);
}

static double closing_speed(const tr_contact_point *point)
{
    return tr_dot(tr_sub(velocity_at(point->other, point->contact.pos), velocity_at(point->own, point->contact.pos)),
                  tr_from_ode(point->contact.normal));
}

static double restitution_of(const tr_contact_point *point)
{
    return tr_max(point->own->material.bounce, point->other->material.bounce);
}

static bool bounces(const tr_physics *physics, const tr_contact_point *point)
{
    double pull = fabs(tr_dot(physics->gravity, tr_from_ode(point->contact.normal)));
    return restitution_of(point) > 0 && closing_speed(point) > tr_max(pull * SHORTEST_FALL, TR_SLEEP_SPEED);
}

/* How a contact is to be put right. */
typedef struct {
    double speed; /* of its rebound */
    double distance;
} correction;

/* A contact is found some time after the surfaces met. This works back to that time of impact, and gives the speed and
 * the place that a rebound from then would have reached. */
static correction rebound_of(const tr_physics *physics, const tr_contact_point *point, double seconds)
{
    double speed = closing_speed(point), depth = tr_min(point->contact.depth, speed * seconds);
    double pull = dGeomGetBody(point->other->geom) ? 0 : -tr_dot(physics->gravity, tr_from_ode(point->contact.normal));
    double at_impact = sqrt(tr_max(speed * speed - 2 * pull * depth, 0)), since = 2 * depth / (speed + at_impact);
    double leaving = restitution_of(point) * at_impact;
    return (correction){tr_max(leaving - pull * since, 0), depth + tr_max((leaving - pull * since / 2) * since, 0)};
}

static correction correction_of(const tr_physics *physics, const tr_contact_point *point, double seconds)
{
    if (bounces(physics, point))
        return rebound_of(physics, point, seconds);
    double speed = closing_speed(point), excess = point->contact.depth - TR_LINEAR_SLOP;
    if (excess <= 0 || (point->contact.depth <= SHALLOW && speed <= TR_SLEEP_SPEED))
        return (correction){0};
    double fresh = tr_clamp(speed * seconds, 0, excess);
    return (correction){0, fresh + tr_min((excess - fresh) * SEPARATION_SHARE, TR_SEPARATION_SPEED * seconds)};
}

/* Whether two corners differ only by rounding, which each bounce would magnify until the body tumbled. */
static bool lands_flat(const tr_contact_point *a, const tr_contact_point *b, double a_speed, double b_speed)
{
    const double rounding = 1e-5;
    return a->own == b->own && fabs(a->contact.depth - b->contact.depth) < rounding &&
           fabs(a_speed - b_speed) < rounding;
}

typedef struct {
    dVector3 position, velocity, spin;
    dQuaternion rotation;
} body_state;

static body_state *states_of(const tr_island *island)
{
    body_state *states = tr_alloc(island->members.count, sizeof *states), *state = states;
    TR_EACH (member, island->members) {
        dBodyCopyPosition(member->body, state->position);
        dBodyCopyQuaternion(member->body, state->rotation);
        dCopyVector3(state->velocity, dBodyGetLinearVel(member->body));
        dCopyVector3(state->spin, dBodyGetAngularVel(member->body));
        state++;
    }
    return states;
}

/* Solves the joints made so far, with no gravity, gyroscopic torque or error correction. */
static void solve_alone(tr_physics *physics, const tr_island *island, double seconds, int iterations)
{
    int usual = dWorldGetQuickStepNumIterations(physics->solver);
    dWorldSetQuickStepNumIterations(physics->solver, iterations);
    double erp = dWorldGetERP(physics->solver);
    dWorldSetERP(physics->solver, 0);
    dWorldSetGravity(physics->solver, 0, 0, 0);
    TR_EACH (member, island->members)
        dBodySetGyroscopicMode(member->body, 0);
    dWorldQuickStep(physics->solver, seconds);
    TR_EACH (member, island->members)
        dBodySetGyroscopicMode(member->body, 1);
    dWorldSetGravity(physics->solver, physics->gravity.x, physics->gravity.y, physics->gravity.z);
    dWorldSetERP(physics->solver, erp);
    dWorldSetQuickStepNumIterations(physics->solver, usual);
    dJointGroupEmpty(physics->contacts);
}

static bool any_bounces(const tr_physics *physics)
{
    TR_EACH (point, physics->points)
        if (bounces(physics, point))
            return true;
    return false;
}

/* An elastic contact takes part only in a round in which it is closing. So a blow passes along a row of balls from one
 * to the next, as in Newton's cradle. */
static void resolve_impacts(tr_physics *physics, const tr_island *island, const correction *corrections, double seconds)
{
    for (int round = 0; round < MOST_IMPACT_ROUNDS && any_bounces(physics); round++) {
        TR_EACH (point, physics->points)
            if (bounces(physics, point))
                add_joint(physics, point,
                          round ? restitution_of(point) * closing_speed(point)
                                : corrections[point - physics->points.items].speed);
            else if (restitution_of(point) == 0)
                add_joint(physics, point, 0);
        body_state *states = states_of(island), *state = states;
        solve_alone(physics, island, seconds,
                    island->members.count == 1 ? LONE_BODY_ITERATIONS
                                               : dWorldGetQuickStepNumIterations(physics->solver));
        TR_EACH (member, island->members) {
            dBodySetPosition(member->body, state->position[0], state->position[1], state->position[2]);
            dBodySetQuaternion(member->body, state->rotation);
            state++;
        }
        free(states);
    }
}

static void run_motors(const tr_island *island, bool run)
{
    TR_EACH (member, island->members)
        if (member->hinge && member->row->hinge.drive.torque > 0)
            dJointSetHingeParam(member->hinge, dParamVel, run ? tr_radians(member->row->hinge.drive.speed) : 0);
}

static void separate(tr_physics *physics, tr_island *island, const correction *corrections, double seconds,
                     int iterations)
{
    body_state *states = states_of(island), *state = states;
    TR_EACH (member, island->members) {
        dBodySetLinearVel(member->body, 0, 0, 0);
        dBodySetAngularVel(member->body, 0, 0, 0);
    }
    TR_EACH (point, physics->points) {
        double speed = corrections[point - physics->points.items].distance / seconds;
        attach(physics, point, &(dContact){{.mode = dContactMotionN, .motionN = speed}, point->contact});
    }
    run_motors(island, false);
    solve_alone(physics, island, seconds, iterations);
    run_motors(island, true);
    /* A light body under a heavy one is more than a few iterations can free. ODE's correction then holds the weight. */
    TR_EACH (point, physics->points) {
        const correction *wanted = &corrections[point - physics->points.items];
        double carried = tr_dot(point->other->velocity, tr_from_ode(point->contact.normal));
        double shortfall = wanted->distance + (closing_speed(point) - carried) * seconds;
        if (wanted->distance > 0 && wanted->speed == 0 && shortfall > 0)
            point->contact.depth = TR_LINEAR_SLOP + shortfall / SEPARATION_SHARE;
    }
    TR_EACH (member, island->members) {
        member->shifted += tr_distance(tr_from_ode(dBodyGetPosition(member->body)), tr_from_ode(state->position));
        dBodySetLinearVel(member->body, state->velocity[0], state->velocity[1], state->velocity[2]);
        dBodySetAngularVel(member->body, state->spin[0], state->spin[1], state->spin[2]);
        state++;
    }
    free(states);
}

/* The product a·Ib, where I is the inertia tensor for each kilogram. With both the body's spin, it is twice the kinetic
 * energy. */
static double spin_product(const tr_island_member *member, const body_state *state, tr_vec3 a, tr_vec3 b)
{
    tr_quat rotation = {state->rotation[1], state->rotation[2], state->rotation[3], state->rotation[0]};
    return tr_dot(tr_inverse_rotate(rotation, a),
                  tr_affine_vector(&member->rigid.inertia, tr_inverse_rotate(rotation, b)));
}

/* Newton's law of restitution with friction can add energy when a corner strikes (Kane's paradox). Scaling all the
 * impulses alike takes that out and keeps momentum. The energy gained is a quadratic in the scale. */
static void limit_energy(const tr_physics *physics, const tr_island *island, const body_state *before)
{
    TR_EACH (point, physics->points)
        if (!tr_same(point->other->velocity, TR_ZERO))
            return;
    double square = 0, linear = 0, lifted = 0;
    const body_state *state = before;
    TR_EACH (member, island->members) {
        tr_vec3 velocity = tr_from_ode(state->velocity), spin = tr_from_ode(state->spin);
        tr_vec3 kick = tr_sub(tr_from_ode(dBodyGetLinearVel(member->body)), velocity);
        tr_vec3 twist = tr_sub(tr_from_ode(dBodyGetAngularVel(member->body)), spin);
        tr_vec3 shift = tr_sub(tr_from_ode(dBodyGetPosition(member->body)), tr_from_ode(state->position));
        square += member->rigid.mass * (tr_dot(kick, kick) + spin_product(member, state, twist, twist)) / 2;
        linear += member->rigid.mass * (tr_dot(velocity, kick) + spin_product(member, state, spin, twist));
        lifted -= member->rigid.mass * tr_dot(physics->gravity, shift);
        state++;
    }
    if (!(square > 0 && square + linear + lifted > 0))
        return;
    /* Lifting a heap out of the floor is no fault of a bounce that happens on top of it. */
    lifted = tr_min(lifted, MOST_LIFT_REPAID * square);
    double scale = tr_clamp((sqrt(tr_max(linear * linear - 4 * square * lifted, 0)) - linear) / (2 * square), 0.5, 1);
    state = before;
    TR_EACH (member, island->members) {
        tr_vec3 velocity = tr_mix(tr_from_ode(state->velocity), tr_from_ode(dBodyGetLinearVel(member->body)), scale);
        tr_vec3 spin = tr_mix(tr_from_ode(state->spin), tr_from_ode(dBodyGetAngularVel(member->body)), scale);
        dBodySetLinearVel(member->body, velocity.x, velocity.y, velocity.z);
        dBodySetAngularVel(member->body, spin.x, spin.y, spin.z);
        state++;
    }
}

void tr_respond_to_contacts(tr_physics *physics, tr_island *island, double seconds)
{
    if (!physics->points.count)
        return;
    correction *corrections = tr_alloc(physics->points.count, sizeof *corrections), *next = corrections;
    TR_EACH (point, physics->points) {
        *next = correction_of(physics, point, seconds);
        if (next > corrections && next->speed > 0 && lands_flat(point - 1, point, next[-1].speed, next->speed))
            *next = (correction){next[-1].speed, next[-1].distance + point->contact.depth - point[-1].contact.depth};
        next++;
    }
    bool overlaps = false;
    TR_EACH (point, physics->points)
        if (corrections[point - physics->points.items].distance > 0) {
            point->contact.depth = 0;
            overlaps = true;
        }
    body_state *before = any_bounces(physics) ? states_of(island) : NULL;
    resolve_impacts(physics, island, corrections, seconds);
    if (overlaps)
        separate(physics, island, corrections, seconds,
                 before && island->members.count == 1 ? LONE_BODY_ITERATIONS : SEPARATION_ITERATIONS);
    if (before)
        limit_energy(physics, island, before);
    free(before);
    TR_EACH (point, physics->points)
        add_joint(physics, point, 0);
    free(corrections);
}
