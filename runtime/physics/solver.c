/* Steps an island in ODE. ODE aborts on numbers that it cannot handle, so every speed is brought within bounds before
 * each step, and everything is measured from the island's origin. */
#include "collision/contact.h"
#include "physics/water.h"
#include "scene/transform.h"

enum { STEPS_A_SECOND = 240, ITERATIONS = 40, MOST_CONTACTS = 48, MOST_STOPPING_ROUNDS = 8, MOST_SOLVED_DIRECTLY = 12 };

/* Of one mass or size to another, and of an arm to the body on it. */
static const double MOST_DIRECT_RATIO = 1e3;

/* Between the two halves of a hinge, in metres. */
static const double WIDEST_DIRECT_GAP = 0.003;

/* A share of the radius, which brings a swinging hinge to rest in the end. */
static const double HINGE_RESISTANCE = 0.01;

static void open_solver(tr_physics *physics)
{
    TR_REQUIRE(dInitODE2(0) && dAllocateODEDataForThread(dAllocateMaskAll));
    physics->solver = dWorldCreate();
    physics->contacts = dJointGroupCreate(0);
    physics->ray = dCreateRay(NULL, 1);
    dGeomRaySetClosestHit(physics->ray, 1);
    dWorldSetQuickStepNumIterations(physics->solver, ITERATIONS);
    dWorldSetCFM(physics->solver, 1e-14);
    dWorldSetContactSurfaceLayer(physics->solver, TR_RESTING_DEPTH);
    dWorldSetMaxAngularSpeed(physics->solver, tr_radians(TR_MAX_RIGID_SPIN));
}

void tr_solver_close(tr_physics *physics)
{
    if (!physics->solver)
        return;
    free(physics->points.items);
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
    const tr_rigid_body *figure = &member->figure;
    tr_vec3 x = tr_scale(figure->inertia.x, figure->mass), y = tr_scale(figure->inertia.y, figure->mass),
            z = tr_scale(figure->inertia.z, figure->mass);
    dMass mass = {.mass = figure->mass, .I = {x.x, x.y, x.z, 0, x.y, y.y, y.z, 0, x.z, y.z, z.z, 0}};
    member->body = dBodyCreate(physics->solver);
    dBodySetData(member->body, member);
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
    const tr_physics_row *row = tr_physics_find_row(physics, tr_node_rigid_root(physics->world, node));
    bool is_member = row && row->member < island->members.count && island->members.items[row->member].row == row;
    return is_member ? island->members.items[row->member].body : NULL;
}

static void drive(const tr_physics *physics, dJointID joint, const tr_hinge_drive *wanted, const tr_rigid_body *figure)
{
    double grip =
        tr_min(tr_drawable_surface(physics->world, figure->node).friction / TR_USUAL_PHYSICS_MATERIAL.friction, 1);
    double resistance = HINGE_RESISTANCE * grip * figure->mass * tr_length(physics->gravity) * figure->radius;
    dJointSetHingeParam(joint, dParamLoStop, tr_radians(wanted->min));
    dJointSetHingeParam(joint, dParamHiStop, tr_radians(wanted->max));
    dJointSetHingeParam(joint, dParamVel, wanted->torque > 0 ? tr_radians(wanted->speed) : 0);
    dJointSetHingeParam(joint, dParamFMax, wanted->torque > 0 ? wanted->torque : resistance);
    /* ODE lifts a motor off its stop with this share of its whole torque, which would fling a light body. */
    double enough = figure->mass * figure->radius * figure->radius * tr_radians(fabs(wanted->speed)) * STEPS_A_SECOND;
    dJointSetHingeParam(joint, dParamFudgeFactor, wanted->torque > 0 ? tr_min(enough / wanted->torque, 1) : 0);
}

/* ODE takes a hinge's zero from how its bodies stand, so this one is put back there for a moment. */
static void make_hinge(tr_physics *physics, const tr_island *island, tr_member *member, dJointGroupID hinges)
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
    dJointID joint = member->hinge = dJointCreateHinge(physics->solver, hinges);
    dJointAttach(joint, member->body, other);
    dJointSetHingeAnchor(joint, point.x, point.y, point.z);
    dJointSetHingeAxis(joint, axis.x, axis.y, axis.z);
    drive(physics, joint, &hinge->drive, &member->figure);
    place_body(island, member->body, member->figure.placing);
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
        return tr_ball_collide(first, second, MOST_CONTACTS, contacts);
    if (second->kind == TR_TRIANGLES_COLLIDER && is_hull(first))
        return tr_hull_collide(first, second, MOST_CONTACTS, contacts);
    int count =
        second->kind == TR_BOX_COLLIDER && is_hull(first) ? tr_hull_collide(first, second, MOST_CONTACTS, contacts) : 0;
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

/* Where a member's centre began the step, and how far from there any of it has been since. Small bodies have many
 * neighbours, and these spheres rule out most of them cheaply. */
typedef struct {
    tr_vec3 start;
    double reach;
} extent;

static bool extents_meet(const extent *a, const extent *b)
{
    tr_vec3 apart = tr_sub(a->start, b->start);
    return tr_dot(apart, apart) <= (a->reach + b->reach) * (a->reach + b->reach);
}

static void meet(tr_physics *physics, const tr_collider *own, const tr_colliders *others)
{
    TR_EACH (other, *others) {
        if (!geoms_are_near(own->geom, other->geom))
            continue;
        dContactGeom contacts[MOST_CONTACTS];
        int count = find_contacts(own, other, contacts);
        for (dContactGeom *contact = contacts; contact < contacts + count; contact++) {
            if (!is_sound(contact))
                continue;
            /* Friction acts on a ball's surface, however deep a fast one has sunk. */
            if (own->kind == TR_BALL_COLLIDER && !dGeomGetBody(other->geom))
                dAddVectorScaledVector3(contact->pos, dGeomGetPosition(own->geom), contact->normal, -own->half.y);
            TR_PUSH(physics->points, (tr_contact_point){own, other, *contact});
        }
    }
}

static void collect_contacts(const step *now, tr_member *member, const extent *extents)
{
    tr_physics *physics = now->physics;
    /* Scenery has made the whole of this frame's move already, so it is put back to where it was at this step. */
    TR_EACH (collider, member->scenery) {
        tr_vec3 at = tr_add_scaled(collider->placing.at, collider->velocity, -now->seconds_left);
        dGeomSetPosition(collider->geom, at.x, at.y, at.z);
    }
    TR_EACH (collider, member->figure.colliders) {
        size_t first = physics->points.count;
        meet(physics, collider, &member->scenery);
        tr_remove_internal_edges(&physics->points, first);
        TR_EACH (place, member->neighbours)
            if (*place > member->row->member && extents_meet(&extents[member->row->member], &extents[*place]))
                meet(physics, collider, &now->island->members.items[*place].figure.colliders);
    }
}

static void add_forces(const step *now, tr_member *member)
{
    if (member->row->overlap.is_buried)
        tr_drift_clear(now->physics, member, now->seconds);
    member->start_velocity = tr_from_ode(dBodyGetLinearVel(member->body));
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

/* A body in flight keeps only the speed that it gained on the way, or each bounce would add energy. */
static void cut_move(const tr_member *member, tr_vec3 from, tr_vec3 to, double share)
{
    if (share < 1 && member->flies) {
        tr_vec3 velocity = tr_mix(member->start_velocity, tr_from_ode(dBodyGetLinearVel(member->body)), share);
        dBodySetLinearVel(member->body, velocity.x, velocity.y, velocity.z);
    }
    to = share < 1 ? tr_mix(from, to, share) : to;
    dBodySetPosition(member->body, to.x, to.y, to.z);
}

/* Traces the body as each neighbour sees it, and stops both where they meet. False if it met none. */
static bool stop_at_neighbours(const step *now, const tr_member *member, const extent *extents)
{
    bool stopped = false;
    tr_vec3 from = extents[member->row->member].start;
    TR_EACH (place, member->neighbours) {
        if (!extents_meet(&extents[member->row->member], &extents[*place]))
            continue;
        const tr_member *other = &now->island->members.items[*place];
        tr_vec3 seen_from = tr_add(from, tr_sub(position_of(other), extents[*place].start));
        double share = clear_share(now, member, &other->figure.colliders, seen_from, position_of(member));
        if (share > 1 - 1e-6)
            continue;
        cut_move(member, from, position_of(member), share);
        cut_move(other, extents[*place].start, position_of(other), share);
        stopped = true;
    }
    return stopped;
}

/* A body that has been stopped may be in the way of one that was following it. */
static void stop_at_each_other(const step *now, const extent *extents)
{
    bool stopped = true;
    for (int round = 0; stopped && round < MOST_STOPPING_ROUNDS; round++) {
        stopped = false;
        TR_EACH (member, now->island->members)
            stopped |= stop_at_neighbours(now, member, extents);
    }
}

static void correct(const step *now, tr_member *member, tr_vec3 from)
{
    dBodyID body = member->body;
    set_motion(body, tr_from_ode(dBodyGetLinearVel(body)), tr_from_ode(dBodyGetAngularVel(body)));
    tr_vec3 to = tr_from_ode(dBodyGetPosition(body));
    tr_vec3 gain = tr_sub(tr_from_ode(dBodyGetLinearVel(body)), member->start_velocity);
    tr_vec3 pull = tr_add_scaled(now->physics->gravity, member->row->force, 1 / member->figure.mass);
    member->flies = !dBodyGetNumJoints(body) ||
                    (!member->row->hinge.exists && tr_distance(gain, tr_scale(pull, now->seconds)) < 1e-9);
    /* ODE moves a body by its speed at the end of the step, which in free flight is too far by just this. */
    if (member->flies)
        to = tr_add_scaled(to, pull, -now->seconds * now->seconds / 2);
    tr_vec3 start = tr_sub(member->figure.placing.at, now->island->origin);
    to = tr_add(start, limited(tr_sub(to, start), member->leeway));
    cut_move(member, from, to, clear_share(now, member, &member->scenery, from, to));
}

/* False if following its hinges from post to post goes round in a loop. */
static bool leads_to_root(const tr_island *island, const tr_member *member)
{
    for (size_t hops = 0; hops <= island->members.count; hops++) {
        dBodyID post = member->hinge ? dJointGetBody(member->hinge, 1) : NULL;
        if (!post)
            return true;
        member = dBodyGetData(post);
    }
    return false;
}

static bool are_comparable(double a, double b)
{
    return a < MOST_DIRECT_RATIO * b && b < MOST_DIRECT_RATIO * a;
}

/* Whether it swings freely, holds together, and is on no arm that is far longer than the bodies at its ends. */
static bool is_plain_hinge(const tr_member *member)
{
    dVector3 anchor, post_anchor;
    dJointGetHingeAnchor(member->hinge, anchor);
    dJointGetHingeAnchor2(member->hinge, post_anchor);
    for (int end = 0; end < 2; end++) {
        dBodyID body = dJointGetBody(member->hinge, end);
        const tr_member *each = body ? dBodyGetData(body) : member;
        if (!(tr_distance(tr_from_ode(anchor), position_of(each)) < MOST_DIRECT_RATIO * each->figure.radius))
            return false;
    }
    return member->row->hinge.drive.torque == 0 && dCalcPointsDistance3(anchor, post_anchor) < WIDEST_DIRECT_GAP;
}

/* Iteration converges slowly for a small bob on a long arm, and drains its energy. The direct solver is exact, but its
 * cost is cubic, and ODE aborts unless the constraints are independent and well conditioned. */
static bool suits_direct_solver(const step *now)
{
    const tr_island *island = now->island;
    if (now->physics->points.count || island->members.count > MOST_SOLVED_DIRECTLY)
        return false;
    const tr_rigid_body *first = &island->members.items[0].figure;
    bool has_hinge = false;
    TR_EACH (member, island->members) {
        if (!are_comparable(member->figure.mass, first->mass) ||
            !are_comparable(member->figure.radius, first->radius) ||
            (member->hinge && !(is_plain_hinge(member) && leads_to_root(island, member))))
            return false;
        has_hinge |= member->hinge != NULL;
    }
    return has_hinge;
}

/* Each step takes a bob a little off its arc. Putting all of that right in the next step keeps its energy. */
static void solve_directly(dWorldID solver, double seconds)
{
    double erp = dWorldGetERP(solver);
    dWorldSetERP(solver, 1);
    dWorldStep(solver, seconds);
    dWorldSetERP(solver, erp);
}

static void take_step(const step *now, extent *extents)
{
    now->physics->points.count = 0;
    /* A hull is centred on the mean of its corners, so it may reach up to twice the figure's radius. */
    TR_EACH (member, now->island->members)
        extents[member->row->member] = (extent){position_of(member), 2 * member->figure.radius};
    TR_EACH (member, now->island->members)
        collect_contacts(now, member, extents);
    TR_EACH (point, now->physics->points)
        tr_continuous_add_contact(now->physics->world, point->own->piece, point->other->piece,
                                  tr_add(now->island->origin, tr_from_ode(point->where.pos)),
                                  1 - now->seconds_left / now->physics->frame_seconds);
    tr_respond_to_contacts(now->physics, now->island, now->seconds);
    TR_EACH (member, now->island->members)
        add_forces(now, member);
    if (suits_direct_solver(now))
        solve_directly(now->physics->solver, now->seconds);
    else
        dWorldQuickStep(now->physics->solver, now->seconds);
    TR_EACH (member, now->island->members) {
        extent *own = &extents[member->row->member];
        correct(now, member, own->start);
        own->reach += tr_distance(own->start, position_of(member));
    }
    stop_at_each_other(now, extents);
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
    extent *extents = tr_alloc(island->members.count, sizeof *extents);
    int steps = (int)ceil(island->seconds * STEPS_A_SECOND - 1e-6);
    double seconds = island->seconds / steps;
    for (int i = 0; i < steps; i++)
        take_step(&(step){physics, island, seconds, island->seconds_left - i * seconds}, extents);
    free(extents);
    dJointGroupDestroy(hinges);
    TR_EACH (member, island->members)
        take_back(island, member);
}
