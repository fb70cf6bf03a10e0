/* Steps an island in ODE. ODE aborts on numbers that it cannot handle, so every speed is brought within bounds before
 * each step, and everything is measured from the island's origin. */
#include "scene/contact.h"
#include "scene/transform.h"
#include "stage/physics_water.h"

enum { STEPS_A_SECOND = 240, ITERATIONS = 40, MOST_CONTACTS = 48, MOST_STOPPING_ROUNDS = 8 };

/* Resting bodies overlap by this much, which keeps their contacts from coming and going. */
static const double RESTING_DEPTH = 2e-4;
static const double SLOWEST_BOUNCE = 0.3, FASTEST_SEPARATION = 2;

/* Shares of the radius, which bring a rolling ball and a swinging hinge to rest in the end. */
static const double ROLLING_RESISTANCE = 0.02, HINGE_RESISTANCE = 0.01;

static void open_solver(tr_physics *physics)
{
    TR_REQUIRE(dInitODE2(0) && dAllocateODEDataForThread(dAllocateMaskAll));
    physics->solver = dWorldCreate();
    physics->contacts = dJointGroupCreate(0);
    physics->ray = dCreateRay(NULL, 1);
    dGeomRaySetClosestHit(physics->ray, 1);
    dWorldSetQuickStepNumIterations(physics->solver, ITERATIONS);
    dWorldSetCFM(physics->solver, 1e-14);
    dWorldSetContactSurfaceLayer(physics->solver, RESTING_DEPTH);
    dWorldSetMaxAngularSpeed(physics->solver, tr_radians(TR_MAX_RIGID_SPIN));
}

void tr_solver_close(tr_physics *physics)
{
    if (!physics->solver)
        return;
    dGeomDestroy(physics->ray);
    dJointGroupDestroy(physics->contacts);
    dWorldDestroy(physics->solver);
    dCloseODE();
}

static dGeomID make_mesh(tr_collider *collider)
{
    int count = (int)collider->corners.count;
    collider->indices = tr_alloc(collider->corners.count, sizeof *collider->indices);
    for (int i = 0; i < count; i++)
        collider->indices[i] = (dTriIndex)i;
    collider->mesh = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildDouble(collider->mesh, collider->corners.items, sizeof(tr_vec3), count, collider->indices,
                                count, 3 * sizeof(dTriIndex));
    return dCreateTriMesh(NULL, collider->mesh, NULL, NULL, NULL);
}

static void make_geom(tr_collider *collider, dBodyID body)
{
    tr_vec3 half = collider->half, at = collider->placing.at;
    collider->geom = collider->kind == TR_BOX_COLLIDER        ? dCreateBox(NULL, 2 * half.x, 2 * half.y, 2 * half.z)
                     : collider->kind == TR_BALL_COLLIDER     ? dCreateSphere(NULL, half.y)
                     : collider->kind == TR_CYLINDER_COLLIDER ? dCreateCylinder(NULL, half.x, 2 * half.z)
                                                              : make_mesh(collider);
    tr_quat turn = collider->placing.turn;
    if (!body) {
        dGeomSetQuaternion(collider->geom, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
        return;
    }
    dGeomSetBody(collider->geom, body);
    dGeomSetOffsetPosition(collider->geom, at.x, at.y, at.z);
    dGeomSetOffsetQuaternion(collider->geom, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
}

static void destroy_geoms(tr_colliders *colliders)
{
    TR_EACH (collider, *colliders) {
        dGeomDestroy(collider->geom);
        if (collider->mesh)
            dGeomTriMeshDataDestroy(collider->mesh);
        free(collider->indices);
    }
}

static void place_body(const tr_island *island, dBodyID body, tr_placing placing)
{
    tr_vec3 at = tr_sub(placing.at, island->origin);
    dBodySetPosition(body, at.x, at.y, at.z);
    dBodySetQuaternion(body, (dQuaternion){placing.turn.w, placing.turn.x, placing.turn.y, placing.turn.z});
}

static tr_vec3 limited(tr_vec3 vector, double most)
{
    double length = tr_length(vector);
    return !isfinite(length) ? TR_ZERO : length > most ? tr_scale(vector, most / length) : vector;
}

static void set_motion(dBodyID body, tr_vec3 velocity, tr_vec3 spin)
{
    velocity = limited(velocity, TR_MAX_RIGID_SPEED);
    spin = limited(spin, tr_radians(TR_MAX_RIGID_SPIN));
    dBodySetLinearVel(body, velocity.x, velocity.y, velocity.z);
    dBodySetAngularVel(body, spin.x, spin.y, spin.z);
}

static void make_body(tr_physics *physics, const tr_island *island, tr_member *member)
{
    const tr_figure *figure = &member->figure;
    tr_vec3 x = tr_scale(figure->inertia.x, figure->mass), y = tr_scale(figure->inertia.y, figure->mass),
            z = tr_scale(figure->inertia.z, figure->mass);
    dMass mass = {.mass = figure->mass, .I = {x.x, x.y, x.z, 0, x.y, y.y, y.z, 0, x.z, y.z, z.z, 0}};
    member->body = dBodyCreate(physics->solver);
    dBodySetMass(member->body, &mass);
    dBodySetFiniteRotationMode(member->body, 1);
    place_body(island, member->body, figure->placing);
    set_motion(member->body, figure->velocity, figure->spin);
    TR_EACH (collider, member->figure.colliders)
        make_geom(collider, member->body);
    TR_EACH (collider, member->scenery)
        make_geom(collider, NULL);
}

static dBodyID body_in(const tr_physics *physics, const tr_island *island, tr_node node)
{
    const tr_physics_row *row = tr_physics_find_row(physics, tr_node_rigid_whole(physics->world, node));
    bool is_member = row && row->member < island->members.count && island->members.items[row->member].row == row;
    return is_member ? island->members.items[row->member].body : NULL;
}

static void drive(const tr_physics *physics, dJointID joint, const tr_hinge_drive *wanted, const tr_figure *figure)
{
    double resistance = HINGE_RESISTANCE * figure->mass * tr_length(physics->gravity) * figure->radius;
    dJointSetHingeParam(joint, dParamLoStop, tr_radians(wanted->min));
    dJointSetHingeParam(joint, dParamHiStop, tr_radians(wanted->max));
    dJointSetHingeParam(joint, dParamVel, wanted->torque > 0 ? tr_radians(wanted->speed) : 0);
    dJointSetHingeParam(joint, dParamFMax, wanted->torque > 0 ? wanted->torque : resistance);
    /* ODE lifts a motor off its stop with this share of its whole torque, which would fling a light body. */
    double enough = figure->mass * figure->radius * figure->radius * tr_radians(fabs(wanted->speed)) * STEPS_A_SECOND;
    dJointSetHingeParam(joint, dParamFudgeFactor, wanted->torque > 0 ? tr_min(enough / wanted->torque, 1) : 0);
}

/* ODE takes a hinge's zero from how its bodies stand, so this one is put back there for a moment. */
static void make_hinge(tr_physics *physics, const tr_island *island, const tr_member *member, dJointGroupID hinges)
{
    const tr_hinge *hinge = tr_hinge_of(physics, member->figure.node);
    if (!hinge)
        return;
    tr_placing post = tr_placing_of(physics->world, hinge->place.post);
    tr_placing rest = {tr_placed_point(post, hinge->rest.at), tr_quat_mul(post.turn, hinge->rest.turn)};
    rest.at = tr_placed_point(rest, tr_scale(member->figure.origin, -1));
    dBodyID other = body_in(physics, island, hinge->place.post);
    if (other == member->body || !(tr_length(post.at) <= 2 * TR_MAX_DISTANCE))
        return;
    tr_vec3 point = tr_sub(tr_placed_point(post, hinge->place.point), island->origin);
    tr_vec3 axis = tr_quat_rotate(post.turn, hinge->place.axis);
    place_body(island, member->body, rest);
    dJointID joint = dJointCreateHinge(physics->solver, hinges);
    dJointAttach(joint, member->body, other);
    dJointSetHingeAnchor(joint, point.x, point.y, point.z);
    dJointSetHingeAxis(joint, axis.x, axis.y, axis.z);
    drive(physics, joint, &hinge->drive, &member->figure);
    place_body(island, member->body, member->figure.placing);
}

static double rolling_radius(const tr_collider *collider)
{
    bool rolls = collider->kind != TR_BOX_COLLIDER && dGeomGetBody(collider->geom);
    return rolls ? tr_min(collider->half.x, collider->half.y) : 0;
}

static void add_contact(tr_physics *physics, const tr_collider *own, const tr_collider *other, dContactGeom where)
{
    double friction = sqrt(own->surface.friction * other->surface.friction);
    double rolling = ROLLING_RESISTANCE * tr_min(friction, 1) * tr_max(rolling_radius(own), rolling_radius(other));
    dContact contact = {.geom = where};
    dVector3 across;
    dPlaneSpace(where.normal, contact.fdir1, across);
    contact.surface =
        (dSurfaceParameters){.mode = dContactApprox1 | dContactBounce | dContactFDir1 | dContactMotion1 |
                                     dContactMotion2 | dContactMotionN | (rolling > 0 ? dContactRolling : 0),
                             .mu = friction,
                             .rho = rolling,
                             .bounce = tr_max(own->surface.bounce, other->surface.bounce),
                             .bounce_vel = SLOWEST_BOUNCE,
                             .motion1 = tr_dot(other->velocity, tr_from_ode(contact.fdir1)),
                             .motion2 = tr_dot(other->velocity, tr_from_ode(across)),
                             .motionN = tr_dot(other->velocity, tr_from_ode(where.normal))};
    dJointAttach(dJointCreateContact(physics->solver, physics->contacts, &contact), dGeomGetBody(own->geom),
                 dGeomGetBody(other->geom));
}

static bool geoms_are_near(dGeomID one, dGeomID other)
{
    dReal a[6], b[6];
    dGeomGetAABB(one, a);
    dGeomGetAABB(other, b);
    return a[0] <= b[1] && b[0] <= a[1] && a[2] <= b[3] && b[2] <= a[3] && a[4] <= b[5] && b[4] <= a[5];
}

static bool is_sound(const dContactGeom *contact)
{
    return fabs(tr_length(tr_from_ode(contact->normal)) - 1) < 1e-3 && tr_length(tr_from_ode(contact->pos)) < 1e13 &&
           contact->depth >= 0 && isfinite(contact->depth);
}

static bool is_hull(const tr_collider *collider)
{
    return collider->kind == TR_TRIANGLES_COLLIDER && dGeomGetBody(collider->geom);
}

static int meet_in_order(const tr_collider *first, const tr_collider *second, dContactGeom contacts[MOST_CONTACTS])
{
    if (second->kind == TR_TRIANGLES_COLLIDER && first->kind == TR_BALL_COLLIDER)
        return tr_ball_meet(first, second, MOST_CONTACTS, contacts);
    if (second->kind == TR_TRIANGLES_COLLIDER && is_hull(first))
        return tr_hull_meet(first, second, MOST_CONTACTS, contacts);
    int count =
        second->kind == TR_BOX_COLLIDER && is_hull(first) ? tr_hull_meet(first, second, MOST_CONTACTS, contacts) : 0;
    /* ODE still serves for a hull whose middle is buried in a box. */
    return count ? count : dCollide(first->geom, second->geom, MOST_CONTACTS, contacts, sizeof *contacts);
}

/* Their normals point into `own`. */
static int find_contacts(const tr_collider *own, const tr_collider *other, dContactGeom contacts[MOST_CONTACTS])
{
    bool swapped = other->kind == TR_BALL_COLLIDER || (is_hull(other) && own->kind == TR_BOX_COLLIDER);
    int count = meet_in_order(swapped ? other : own, swapped ? own : other, contacts);
    for (int i = 0; swapped && i < count; i++)
        dNegateVector3(contacts[i].normal);
    return count;
}

typedef struct {
    tr_physics *physics;
    tr_island *island;
    double seconds, seconds_left; /* of this step, and of the frame as it begins */
} step;

static void meet(const step *now, const tr_collider *own, const tr_colliders *others)
{
    double deepest = RESTING_DEPTH + FASTEST_SEPARATION * now->seconds / dWorldGetERP(now->physics->solver);
    TR_EACH (other, *others) {
        if (!geoms_are_near(own->geom, other->geom))
            continue;
        dContactGeom contacts[MOST_CONTACTS];
        int count = find_contacts(own, other, contacts);
        for (dContactGeom *contact = contacts; contact < contacts + count; contact++) {
            if (!is_sound(contact))
                continue;
            contact->depth = tr_min(contact->depth, deepest);
            add_contact(now->physics, own, other, *contact);
            tr_travel_touch(now->physics->world, own->piece, other->piece,
                            tr_add(now->island->origin, tr_from_ode(contact->pos)),
                            1 - now->seconds_left / now->physics->frame_seconds);
        }
    }
}

static void prepare(const step *now, tr_member *member)
{
    /* Scenery has made the whole of this frame's move already, so it is put back to where it was at this step. */
    TR_EACH (collider, member->scenery) {
        tr_vec3 at = tr_add_scaled(collider->placing.at, collider->velocity, -now->seconds_left);
        dGeomSetPosition(collider->geom, at.x, at.y, at.z);
    }
    TR_EACH (collider, member->figure.colliders) {
        meet(now, collider, &member->scenery);
        TR_EACH (place, member->neighbours)
            if (*place > member->row->member)
                meet(now, collider, &now->island->members.items[*place].figure.colliders);
    }
    dBodyAddForce(member->body, member->row->force.x, member->row->force.y, member->row->force.z);
    dBodyAddTorque(member->body, member->row->torque.x, member->row->torque.y, member->row->torque.z);
    tr_physics_add_flows(now->physics, now->island, member);
}

/* How far along the ray a ball of that radius can go, if it is less than `way`. It stops a little way in, so that the
 * next step finds the contact. */
static double clear_way(dGeomID ray, const tr_colliders *obstacles, double radius, double way)
{
    dVector3 start, direction;
    dGeomRayGet(ray, start, direction);
    TR_EACH (obstacle, *obstacles) {
        dContactGeom hit;
        if (!dCollide(ray, obstacle->geom, 1, &hit, sizeof hit) || !is_sound(&hit))
            continue;
        double slant = tr_max(fabs(tr_dot(tr_from_ode(hit.normal), tr_from_ode(direction))), 0.01);
        double clear = hit.depth - 0.9 * radius / slant;
        way = tr_min(way, clear > radius / 100 ? clear : hit.depth / 2);
    }
    return way;
}

/* The share of a move that is clear. One longer than the body is thick could take it through something, so its centre
 * is traced. */
static double clear_share(const step *now, const tr_member *member, const tr_colliders *obstacles, tr_vec3 from,
                          tr_vec3 to)
{
    tr_vec3 direction = tr_sub(to, from);
    double way = tr_length(direction), inner = member->figure.inner;
    if (way < inner / 2 || !member->figure.colliders.count || !tr_normalize(&direction))
        return 1;
    dGeomID ray = now->physics->ray;
    dGeomRaySet(ray, from.x, from.y, from.z, direction.x, direction.y, direction.z);
    dGeomRaySetLength(ray, way + inner);
    return clear_way(ray, obstacles, inner, way) / way;
}

static tr_vec3 position_of(const tr_member *member)
{
    return tr_from_ode(dBodyGetPosition(member->body));
}

static void cut_move(const tr_member *member, tr_vec3 from, tr_vec3 to, double share)
{
    to = share < 1 ? tr_mix(from, to, share) : to;
    dBodySetPosition(member->body, to.x, to.y, to.z);
}

/* Traces the body as each neighbour sees it, and stops both where they meet. False if it met none. */
static bool stop_at_neighbours(const step *now, const tr_member *member, const tr_vec3 *starts)
{
    bool stopped = false;
    tr_vec3 from = starts[member->row->member];
    TR_EACH (place, member->neighbours) {
        const tr_member *other = &now->island->members.items[*place];
        tr_vec3 seen_from = tr_add(from, tr_sub(position_of(other), starts[*place]));
        double share = clear_share(now, member, &other->figure.colliders, seen_from, position_of(member));
        if (share > 1 - 1e-6)
            continue;
        cut_move(member, from, position_of(member), share);
        cut_move(other, starts[*place], position_of(other), share);
        stopped = true;
    }
    return stopped;
}

/* A body that has been stopped may be in the way of one that was following it. */
static void stop_at_each_other(const step *now, const tr_vec3 *starts)
{
    bool stopped = true;
    for (int round = 0; stopped && round < MOST_STOPPING_ROUNDS; round++) {
        stopped = false;
        TR_EACH (member, now->island->members)
            stopped |= stop_at_neighbours(now, member, starts);
    }
}

static void correct(const step *now, const tr_member *member, tr_vec3 from)
{
    dBodyID body = member->body;
    set_motion(body, tr_from_ode(dBodyGetLinearVel(body)), tr_from_ode(dBodyGetAngularVel(body)));
    tr_vec3 to = tr_from_ode(dBodyGetPosition(body));
    /* ODE moves a body by its speed at the end of the step, which in free flight is too far by just this. */
    if (!dBodyGetNumJoints(body))
        to = tr_add_scaled(to, tr_add_scaled(now->physics->gravity, member->row->force, 1 / member->figure.mass),
                           -now->seconds * now->seconds / 2);
    tr_vec3 start = tr_sub(member->figure.placing.at, now->island->origin);
    to = tr_add(start, limited(tr_sub(to, start), member->leeway));
    cut_move(member, from, to, clear_share(now, member, &member->scenery, from, to));
}

static void take_step(const step *now, tr_vec3 *places)
{
    TR_EACH (member, now->island->members) {
        prepare(now, member);
        places[member->row->member] = position_of(member);
    }
    dWorldQuickStep(now->physics->solver, now->seconds);
    TR_EACH (member, now->island->members)
        correct(now, member, places[member->row->member]);
    stop_at_each_other(now, places);
    dJointGroupEmpty(now->physics->contacts);
}

static void take_back(const tr_island *island, tr_member *member)
{
    const dReal *turn = dBodyGetQuaternion(member->body);
    member->figure.placing = (tr_placing){tr_add(island->origin, tr_from_ode(dBodyGetPosition(member->body))),
                                          {turn[1], turn[2], turn[3], turn[0]}};
    member->figure.velocity = tr_from_ode(dBodyGetLinearVel(member->body));
    member->figure.spin = tr_from_ode(dBodyGetAngularVel(member->body));
    destroy_geoms(&member->figure.colliders);
    destroy_geoms(&member->scenery);
    dBodyDestroy(member->body);
}

void tr_island_solve(tr_physics *physics, tr_island *island)
{
    if (!physics->solver)
        open_solver(physics);
    /* The solver shuffles its rows by a generator that the whole process shares. */
    dRandSetSeed((unsigned long)tr_hash_number(physics->slice) & UINT32_MAX);
    dWorldSetGravity(physics->solver, physics->gravity.x, physics->gravity.y, physics->gravity.z);
    dJointGroupID hinges = dJointGroupCreate(0);
    TR_EACH (member, island->members)
        make_body(physics, island, member);
    TR_EACH (member, island->members)
        make_hinge(physics, island, member, hinges);
    tr_vec3 *places = tr_alloc(island->members.count, sizeof *places);
    int steps = (int)ceil(island->seconds * STEPS_A_SECOND - 1e-6);
    double seconds = island->seconds / steps;
    for (int i = 0; i < steps; i++)
        take_step(&(step){physics, island, seconds, island->seconds_left - i * seconds}, places);
    free(places);
    dJointGroupDestroy(hinges);
    TR_EACH (member, island->members)
        take_back(island, member);
}
