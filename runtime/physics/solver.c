/* Steps an island in ODE, in substeps. ODE aborts on numbers that it cannot handle, so every speed is clamped before
 * each substep, and positions are measured from the island's origin. */
#include "collision/contact.h"
#include "physics/state.h"
#include "scene/transform.h"

enum {
    SUBSTEPS_A_SECOND = 240,
    ITERATIONS = 40,
    MOST_CONTACTS = 48,
    MOST_STOPPING_ROUNDS = 8,
    MOST_SOLVED_DIRECTLY = 12
};

/* For the direct solver: the greatest ratio of one mass or size to another, and of an arm to the body on it. */
static const double MOST_DIRECT_RATIO = 1e3;

/* For the direct solver: the widest gap between a hinge's two anchors, in metres. */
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
    dWorldSetContactSurfaceLayer(physics->solver, TR_LINEAR_SLOP);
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
    tr_vec3 half = collider->half, at = collider->transform.position;
    collider->geom = collider->kind == TR_BOX_COLLIDER        ? dCreateBox(NULL, 2 * half.x, 2 * half.y, 2 * half.z)
                     : collider->kind == TR_SPHERE_COLLIDER   ? dCreateSphere(NULL, half.y)
                     : collider->kind == TR_CYLINDER_COLLIDER ? dCreateCylinder(NULL, half.x, 2 * half.z)
                                                              : make_mesh(collider);
    tr_quat rotation = collider->transform.rotation;
    if (!body) {
        dGeomSetQuaternion(collider->geom, (dQuaternion){rotation.w, rotation.x, rotation.y, rotation.z});
        return;
    }
    dGeomSetBody(collider->geom, body);
    dGeomSetOffsetPosition(collider->geom, at.x, at.y, at.z);
    dGeomSetOffsetQuaternion(collider->geom, (dQuaternion){rotation.w, rotation.x, rotation.y, rotation.z});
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

static void place_body(const tr_island *island, dBodyID body, tr_rigid_transform transform)
{
    tr_vec3 at = tr_sub(transform.position, island->origin);
    dBodySetPosition(body, at.x, at.y, at.z);
    dBodySetQuaternion(
        body, (dQuaternion){transform.rotation.w, transform.rotation.x, transform.rotation.y, transform.rotation.z});
}

static tr_vec3 clamp_length(tr_vec3 vector, double most)
{
    double length = tr_length(vector);
    return !isfinite(length) ? TR_ZERO : length > most ? tr_scale(vector, most / length) : vector;
}

static void set_motion(dBodyID body, tr_vec3 velocity, tr_vec3 spin)
{
    velocity = clamp_length(velocity, TR_MAX_RIGID_SPEED);
    spin = clamp_length(spin, tr_radians(TR_MAX_RIGID_SPIN));
    dBodySetLinearVel(body, velocity.x, velocity.y, velocity.z);
    dBodySetAngularVel(body, spin.x, spin.y, spin.z);
}

static void make_body(tr_physics *physics, const tr_island *island, tr_island_member *member)
{
    const tr_rigid_body *rigid = &member->rigid;
    tr_vec3 x = tr_scale(rigid->inertia.x, rigid->mass), y = tr_scale(rigid->inertia.y, rigid->mass),
            z = tr_scale(rigid->inertia.z, rigid->mass);
    dMass mass = {.mass = rigid->mass, .I = {x.x, x.y, x.z, 0, x.y, y.y, y.z, 0, x.z, y.z, z.z, 0}};
    member->body = dBodyCreate(physics->solver);
    dBodySetData(member->body, member);
    dBodySetMass(member->body, &mass);
    dBodySetFiniteRotationMode(member->body, 1);
    place_body(island, member->body, rigid->transform);
    set_motion(member->body, rigid->velocity, rigid->spin);
    TR_EACH (collider, member->rigid.colliders)
        make_geom(collider, member->body);
    TR_EACH (collider, member->obstacles)
        make_geom(collider, NULL);
}

static dBodyID body_in(const tr_physics *physics, const tr_island *island, tr_node node)
{
    const tr_physics_row *row = tr_physics_find_row(physics, tr_node_rigid_root(physics->world, node));
    bool is_member = row && row->member < island->members.count && island->members.items[row->member].row == row;
    return is_member ? island->members.items[row->member].body : NULL;
}

static void drive(const tr_physics *physics, dJointID joint, const tr_hinge_drive *wanted, const tr_rigid_body *rigid)
{
    double grip = tr_min(tr_drawable_surface(physics->world, rigid->node).friction /
                             tr_node_physics_material(physics->world, TR_WORLD).friction,
                         1);
    double resistance = HINGE_RESISTANCE * grip * rigid->mass * tr_length(physics->gravity) * rigid->radius;
    dJointSetHingeParam(joint, dParamLoStop, tr_radians(wanted->min));
    dJointSetHingeParam(joint, dParamHiStop, tr_radians(wanted->max));
    dJointSetHingeParam(joint, dParamVel, wanted->torque > 0 ? tr_radians(wanted->speed) : 0);
    dJointSetHingeParam(joint, dParamFMax, wanted->torque > 0 ? wanted->torque : resistance);
    /* ODE lifts a motor off its stop with this share of its whole torque, which would fling a light body. */
    double enough = rigid->mass * rigid->radius * rigid->radius * tr_radians(fabs(wanted->speed)) * SUBSTEPS_A_SECOND;
    dJointSetHingeParam(joint, dParamFudgeFactor, wanted->torque > 0 ? tr_min(enough / wanted->torque, 1) : 0);
}

/* ODE takes a hinge's zero angle from how its bodies stand, so the body is put in its rest pose while the joint is
 * made. */
static void make_hinge(tr_physics *physics, const tr_island *island, tr_island_member *member, dJointGroupID hinges)
{
    const tr_hinge *hinge = tr_hinge_of(physics, member->rigid.node);
    if (!hinge)
        return;
    tr_rigid_transform base = tr_rigid_transform_of(physics->world, hinge->def.base);
    tr_rigid_transform rest = {tr_transform_point(base, hinge->rest.position),
                               tr_quat_mul(base.rotation, hinge->rest.rotation)};
    rest.position = tr_transform_point(rest, tr_scale(member->rigid.origin, -1));
    dBodyID other = body_in(physics, island, hinge->def.base);
    if (other == member->body || !(tr_length(base.position) <= 2 * TR_MAX_DISTANCE))
        return;
    tr_vec3 point = tr_sub(tr_transform_point(base, hinge->def.point), island->origin);
    tr_vec3 axis = tr_quat_rotate(base.rotation, hinge->def.axis);
    place_body(island, member->body, rest);
    dJointID joint = member->hinge = dJointCreateHinge(physics->solver, hinges);
    dJointAttach(joint, member->body, other);
    dJointSetHingeAnchor(joint, point.x, point.y, point.z);
    dJointSetHingeAxis(joint, axis.x, axis.y, axis.z);
    drive(physics, joint, &hinge->drive, &member->rigid);
    place_body(island, member->body, member->rigid.transform);
}

static bool geoms_are_near(dGeomID one, dGeomID other)
{
    dReal a[6], b[6];
    dGeomGetAABB(one, a);
    dGeomGetAABB(other, b);
    return a[0] <= b[1] && b[0] <= a[1] && a[2] <= b[3] && b[2] <= a[3] && a[4] <= b[5] && b[4] <= a[5];
}

static bool is_valid(const dContactGeom *contact)
{
    return fabs(tr_length(tr_from_ode(contact->normal)) - 1) < 1e-3 && tr_length(tr_from_ode(contact->pos)) < 1e13 &&
           contact->depth >= 0 && isfinite(contact->depth);
}

static bool is_hull(const tr_collider *collider)
{
    return collider->kind == TR_MESH_COLLIDER && dGeomGetBody(collider->geom);
}

static int collide_ordered(const tr_collider *first, const tr_collider *second, dContactGeom contacts[MOST_CONTACTS])
{
    if (second->kind == TR_MESH_COLLIDER && first->kind == TR_SPHERE_COLLIDER)
        return tr_collide_sphere_mesh(first, second, MOST_CONTACTS, contacts);
    if (second->kind == TR_MESH_COLLIDER && is_hull(first))
        return tr_collide_hull(first, second, MOST_CONTACTS, contacts);
    int count =
        second->kind == TR_BOX_COLLIDER && is_hull(first) ? tr_collide_hull(first, second, MOST_CONTACTS, contacts) : 0;
    /* ODE handles a hull whose centre is inside the box, for which tr_collide_hull finds nothing. */
    return count ? count : dCollide(first->geom, second->geom, MOST_CONTACTS, contacts, sizeof *contacts);
}

/* The contacts' normals point into `own`. */
static int find_contacts(const tr_collider *own, const tr_collider *other, dContactGeom contacts[MOST_CONTACTS])
{
    bool swapped = other->kind == TR_SPHERE_COLLIDER || (is_hull(other) && own->kind == TR_BOX_COLLIDER);
    int count = collide_ordered(swapped ? other : own, swapped ? own : other, contacts);
    for (int i = 0; swapped && i < count; i++)
        dNegateVector3(contacts[i].normal);
    return count;
}

typedef struct {
    tr_physics *physics;
    tr_island *island;
    double seconds, seconds_left; /* of this substep, and of the frame as the substep begins */
} substep;

/* Where a member's centre began the substep, and how far from there any of it has been since. Small bodies have many
 * neighbours, and these spheres rule out most of them cheaply. */
typedef struct {
    tr_vec3 start;
    double reach;
} bounding_sphere;

static bool spheres_overlap(const bounding_sphere *a, const bounding_sphere *b)
{
    tr_vec3 apart = tr_sub(a->start, b->start);
    return tr_dot(apart, apart) <= (a->reach + b->reach) * (a->reach + b->reach);
}

static void add_contacts(tr_physics *physics, const tr_collider *own, const tr_colliders *others)
{
    TR_EACH (other, *others) {
        if (!geoms_are_near(own->geom, other->geom))
            continue;
        dContactGeom contacts[MOST_CONTACTS];
        int count = find_contacts(own, other, contacts);
        for (dContactGeom *contact = contacts; contact < contacts + count; contact++) {
            if (!is_valid(contact))
                continue;
            /* Friction acts on a sphere's surface, however deep a fast one has sunk. */
            if (own->kind == TR_SPHERE_COLLIDER && !dGeomGetBody(other->geom))
                dAddVectorScaledVector3(contact->pos, dGeomGetPosition(own->geom), contact->normal, -own->half.y);
            TR_PUSH(physics->points, (tr_contact_point){own, other, *contact});
        }
    }
}

static void collect_contacts(const substep *sub, tr_island_member *member, const bounding_sphere *spheres)
{
    tr_physics *physics = sub->physics;
    /* An obstacle has made the whole of this frame's move already, so it is put back to where it was at this
     * substep. */
    TR_EACH (collider, member->obstacles) {
        tr_vec3 at = tr_add_scaled(collider->transform.position, collider->velocity, -sub->seconds_left);
        dGeomSetPosition(collider->geom, at.x, at.y, at.z);
    }
    TR_EACH (collider, member->rigid.colliders) {
        size_t first = physics->points.count;
        add_contacts(physics, collider, &member->obstacles);
        tr_remove_internal_edges(&physics->points, first);
        TR_EACH (index, member->neighbours)
            if (*index > member->row->member && spheres_overlap(&spheres[member->row->member], &spheres[*index]))
                add_contacts(physics, collider, &sub->island->members.items[*index].rigid.colliders);
    }
}

static void add_forces(const substep *sub, tr_island_member *member)
{
    if (member->row->crowding.is_ghost)
        tr_move_ghost(sub->physics, member, sub->seconds);
    member->start_velocity = tr_from_ode(dBodyGetLinearVel(member->body));
    dBodyAddForce(member->body, member->row->force.x, member->row->force.y, member->row->force.z);
    dBodyAddTorque(member->body, member->row->torque.x, member->row->torque.y, member->row->torque.z);
    tr_physics_add_fluid_forces(sub->physics, sub->island, member);
    tr_physics_add_pull(sub->physics, sub->island, member, sub->seconds);
}

/* How far along the ray a sphere of that radius can go, up to `distance`. It stops a little way in, so that the next
 * substep finds the contact. */
static double clear_distance(dGeomID ray, const tr_colliders *obstacles, double radius, double distance)
{
    dVector3 start, direction;
    dGeomRayGet(ray, start, direction);
    TR_EACH (obstacle, *obstacles) {
        dContactGeom hit;
        if (!dCollide(ray, obstacle->geom, 1, &hit, sizeof hit) || !is_valid(&hit))
            continue;
        double slant = tr_max(fabs(tr_dot(tr_from_ode(hit.normal), tr_from_ode(direction))), 0.01);
        double clear = hit.depth - 0.9 * radius / slant;
        distance = tr_min(distance, clear > radius / 100 ? clear : hit.depth / 2);
    }
    return distance;
}

/* The fraction of a move that is clear. A move longer than the body is thick could tunnel through something, so a ray
 * is cast along the path of its centre. */
static double clear_fraction(const substep *sub, const tr_island_member *member, const tr_colliders *obstacles,
                             tr_vec3 from, tr_vec3 to)
{
    tr_vec3 direction = tr_sub(to, from);
    double distance = tr_length(direction), min_extent = member->rigid.min_extent;
    if (distance < min_extent / 2 || !member->rigid.colliders.count || !tr_normalize(&direction))
        return 1;
    dGeomID ray = sub->physics->ray;
    dGeomRaySet(ray, from.x, from.y, from.z, direction.x, direction.y, direction.z);
    dGeomRaySetLength(ray, distance + min_extent);
    return clear_distance(ray, obstacles, min_extent, distance) / distance;
}

static tr_vec3 position_of(const tr_island_member *member)
{
    return tr_from_ode(dBodyGetPosition(member->body));
}

/* A body in flight keeps only the speed that it gained on the way, or each bounce would add energy. */
static void shorten_move(const tr_island_member *member, tr_vec3 from, tr_vec3 to, double share)
{
    if (share < 1 && member->flies) {
        tr_vec3 velocity = tr_mix(member->start_velocity, tr_from_ode(dBodyGetLinearVel(member->body)), share);
        dBodySetLinearVel(member->body, velocity.x, velocity.y, velocity.z);
    }
    to = share < 1 ? tr_mix(from, to, share) : to;
    dBodySetPosition(member->body, to.x, to.y, to.z);
}

/* Casts the body's centre against each neighbour in their relative motion, and stops both where they meet. False if it
 * met none. */
static bool stop_at_neighbours(const substep *sub, const tr_island_member *member, const bounding_sphere *spheres)
{
    bool stopped = false;
    tr_vec3 from = spheres[member->row->member].start;
    TR_EACH (index, member->neighbours) {
        if (!spheres_overlap(&spheres[member->row->member], &spheres[*index]))
            continue;
        const tr_island_member *other = &sub->island->members.items[*index];
        tr_vec3 seen_from = tr_add(from, tr_sub(position_of(other), spheres[*index].start));
        double share = clear_fraction(sub, member, &other->rigid.colliders, seen_from, position_of(member));
        if (share > 1 - 1e-6)
            continue;
        shorten_move(member, from, position_of(member), share);
        shorten_move(other, spheres[*index].start, position_of(other), share);
        stopped = true;
    }
    return stopped;
}

/* A body that has been stopped may be in the way of one that was following it. */
static void stop_at_each_other(const substep *sub, const bounding_sphere *spheres)
{
    bool stopped = true;
    for (int round = 0; stopped && round < MOST_STOPPING_ROUNDS; round++) {
        stopped = false;
        TR_EACH (member, sub->island->members)
            stopped |= stop_at_neighbours(sub, member, spheres);
    }
}

static void finish_move(const substep *sub, tr_island_member *member, tr_vec3 from)
{
    dBodyID body = member->body;
    set_motion(body, tr_from_ode(dBodyGetLinearVel(body)), tr_from_ode(dBodyGetAngularVel(body)));
    tr_vec3 to = tr_from_ode(dBodyGetPosition(body));
    tr_vec3 gain = tr_sub(tr_from_ode(dBodyGetLinearVel(body)), member->start_velocity);
    tr_vec3 pull = tr_add_scaled(sub->physics->gravity, member->row->force, 1 / member->rigid.mass);
    member->flies = (!dBodyGetNumJoints(body) && !member->row->pull.exists) ||
                    (!member->row->hinge.exists && tr_distance(gain, tr_scale(pull, sub->seconds)) < 1e-9);
    /* ODE moves a body by its speed at the end of the substep, which in free flight is too far by just this. */
    if (member->flies)
        to = tr_add_scaled(to, pull, -sub->seconds * sub->seconds / 2);
    tr_vec3 start = tr_sub(member->rigid.transform.position, sub->island->origin);
    to = tr_add(start, clamp_length(tr_sub(to, start), member->max_translation));
    shorten_move(member, from, to, clear_fraction(sub, member, &member->obstacles, from, to));
}

/* False if following the hinges from each body to its base goes round in a loop. */
static bool leads_to_root(const tr_island *island, const tr_island_member *member)
{
    for (size_t hops = 0; hops <= island->members.count; hops++) {
        dBodyID base = member->hinge ? dJointGetBody(member->hinge, 1) : NULL;
        if (!base)
            return true;
        member = dBodyGetData(base);
    }
    return false;
}

static bool are_comparable(double a, double b)
{
    return a < MOST_DIRECT_RATIO * b && b < MOST_DIRECT_RATIO * a;
}

/* Whether it swings freely, holds together, and is on no arm that is far longer than the bodies at its ends. */
static bool is_plain_hinge(const tr_island_member *member)
{
    dVector3 anchor, base_anchor;
    dJointGetHingeAnchor(member->hinge, anchor);
    dJointGetHingeAnchor2(member->hinge, base_anchor);
    for (int end = 0; end < 2; end++) {
        dBodyID body = dJointGetBody(member->hinge, end);
        const tr_island_member *each = body ? dBodyGetData(body) : member;
        if (!(tr_distance(tr_from_ode(anchor), position_of(each)) < MOST_DIRECT_RATIO * each->rigid.radius))
            return false;
    }
    return member->row->hinge.drive.torque == 0 && dCalcPointsDistance3(anchor, base_anchor) < WIDEST_DIRECT_GAP;
}

/* The iterative solver (dWorldQuickStep) converges slowly for a small bob on a long arm, and drains its energy. The
 * direct solver (dWorldStep) is exact, but its cost is cubic, and ODE aborts unless the constraints are independent and
 * well conditioned. */
static bool suits_direct_solver(const substep *sub)
{
    const tr_island *island = sub->island;
    if (sub->physics->points.count || island->members.count > MOST_SOLVED_DIRECTLY)
        return false;
    const tr_rigid_body *first = &island->members.items[0].rigid;
    bool has_hinge = false;
    TR_EACH (member, island->members) {
        if (!are_comparable(member->rigid.mass, first->mass) || !are_comparable(member->rigid.radius, first->radius) ||
            (member->hinge && !(is_plain_hinge(member) && leads_to_root(island, member))))
            return false;
        has_hinge |= member->hinge != NULL;
    }
    return has_hinge;
}

/* Each substep takes a bob a little off its arc. Correcting all of that in the next (an ERP of 1) keeps its energy. */
static void solve_directly(dWorldID solver, double seconds)
{
    double erp = dWorldGetERP(solver);
    dWorldSetERP(solver, 1);
    dWorldStep(solver, seconds);
    dWorldSetERP(solver, erp);
}

static void take_substep(const substep *sub, bounding_sphere *spheres)
{
    sub->physics->points.count = 0;
    /* A hull is centred on the mean of its corners, so it may reach up to twice the body's radius. */
    TR_EACH (member, sub->island->members)
        spheres[member->row->member] = (bounding_sphere){position_of(member), 2 * member->rigid.radius};
    TR_EACH (member, sub->island->members)
        collect_contacts(sub, member, spheres);
    TR_EACH (point, sub->physics->points)
        tr_continuous_add_contact(sub->physics->world, point->own->drawable, point->other->drawable,
                                  tr_add(sub->island->origin, tr_from_ode(point->contact.pos)),
                                  1 - sub->seconds_left / sub->physics->frame_seconds);
    tr_respond_to_contacts(sub->physics, sub->island, sub->seconds);
    TR_EACH (member, sub->island->members)
        add_forces(sub, member);
    if (suits_direct_solver(sub))
        solve_directly(sub->physics->solver, sub->seconds);
    else
        dWorldQuickStep(sub->physics->solver, sub->seconds);
    TR_EACH (member, sub->island->members) {
        bounding_sphere *own = &spheres[member->row->member];
        finish_move(sub, member, own->start);
        own->reach += tr_distance(own->start, position_of(member));
    }
    stop_at_each_other(sub, spheres);
    dJointGroupEmpty(sub->physics->contacts);
}

static void read_back(const tr_island *island, tr_island_member *member)
{
    const dReal *rotation = dBodyGetQuaternion(member->body);
    member->rigid.transform = (tr_rigid_transform){tr_add(island->origin, tr_from_ode(dBodyGetPosition(member->body))),
                                                   {rotation[1], rotation[2], rotation[3], rotation[0]}};
    member->rigid.velocity = tr_from_ode(dBodyGetLinearVel(member->body));
    member->rigid.spin = tr_from_ode(dBodyGetAngularVel(member->body));
    destroy_geoms(&member->rigid.colliders);
    destroy_geoms(&member->obstacles);
    dBodyDestroy(member->body);
}

void tr_island_solve(tr_physics *physics, tr_island *island)
{
    if (!physics->solver)
        open_solver(physics);
    /* The solver shuffles its rows by a generator that the whole process shares. */
    dRandSetSeed((unsigned long)tr_hash_number(physics->step) & UINT32_MAX);
    dWorldSetGravity(physics->solver, physics->gravity.x, physics->gravity.y, physics->gravity.z);
    dJointGroupID hinges = dJointGroupCreate(0);
    TR_EACH (member, island->members)
        make_body(physics, island, member);
    TR_EACH (member, island->members)
        make_hinge(physics, island, member, hinges);
    bounding_sphere *spheres = tr_alloc(island->members.count, sizeof *spheres);
    int substeps = (int)ceil(island->seconds * SUBSTEPS_A_SECOND - 1e-6);
    double seconds = island->seconds / substeps;
    for (int i = 0; i < substeps; i++)
        take_substep(&(substep){physics, island, seconds, island->seconds_left - i * seconds}, spheres);
    free(spheres);
    dJointGroupDestroy(hinges);
    TR_EACH (member, island->members)
        read_back(island, member);
}
