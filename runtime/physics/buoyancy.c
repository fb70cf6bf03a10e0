/* Buoyancy, currents and wind. Each collider is divided into cells, and the water lifts and drags each by how much of
 * it is submerged, which also rights a raft and calms its rocking. */
#include "physics/state.h"

#include "scene/outdoors/waters.h"

enum { CELLS_A_SIDE = 3, CELLS = CELLS_A_SIDE * CELLS_A_SIDE * CELLS_A_SIDE };

static const double WATER_DENSITY = 1000;

/* Linear drag, per second: on each kilogram of water displaced, and on each kilogram of a body in the wind. */
static const double WATER_DRAG = 3, WIND_DRAG = 2;

/* This share of the displaced water has to move with the body, so that even a balloon rises at only 2 g. */
static const double ADDED_MASS = 0.5;

typedef struct {
    tr_vec3 force, torque;
    double displaced; /* kilograms */
} fluid_force;

typedef struct {
    dBodyID body;
    tr_water_spot water;
    tr_vec3 gravity;
    double depth; /* of the body's centre */
    tr_quat rotation;
} immersion;

static void add_cell_force(const immersion *in, tr_vec3 arm, double thickness, double volume, fluid_force *sum)
{
    double depth = in->depth - tr_dot(arm, in->water.normal) / in->water.normal.y;
    double displaced = WATER_DENSITY * volume * tr_clamp(depth / thickness + 0.5, 0, 1);
    tr_vec3 velocity =
        tr_add(tr_from_ode(dBodyGetLinearVel(in->body)), tr_cross(tr_from_ode(dBodyGetAngularVel(in->body)), arm));
    tr_vec3 force = tr_scale(tr_sub(tr_scale(tr_sub(in->water.current, velocity), WATER_DRAG), in->gravity), displaced);
    sum->force = tr_add(sum->force, force);
    sum->torque = tr_add(sum->torque, tr_cross(arm, force));
    sum->displaced += displaced;
}

static double cell_middle(int index)
{
    return (2.0 * (index % CELLS_A_SIDE) + 1) / CELLS_A_SIDE - 1;
}

static void add_collider_force(const immersion *in, const tr_collider *collider, fluid_force *sum)
{
    /* A sphere floats alike whichever way up it is. */
    tr_quat rotation = collider->kind == TR_SPHERE_COLLIDER ? (tr_quat){.w = 1}
                                                            : tr_quat_mul(in->rotation, collider->transform.rotation);
    tr_vec3 middle = tr_quat_rotate(in->rotation, collider->transform.position);
    double thickness = 2 * tr_length(tr_mul(tr_inverse_rotate(rotation, TR_AXIS_Y), collider->half)) / CELLS_A_SIDE;
    for (int i = 0; i < CELLS; i++) {
        tr_vec3 cell = {cell_middle(i), cell_middle(i / CELLS_A_SIDE), cell_middle(i / CELLS_A_SIDE / CELLS_A_SIDE)};
        add_cell_force(in, tr_add(middle, tr_quat_rotate(rotation, tr_mul(cell, collider->half))),
                       tr_max(thickness, TR_MIN_HALF_EXTENT), tr_collider_volume(collider) / CELLS, sum);
    }
}

static void add_buoyancy(const tr_physics *physics, const tr_island_member *member, tr_vec3 centre)
{
    const dReal *rotation = dBodyGetQuaternion(member->body);
    immersion in = {member->body, tr_world_water_at(physics->world, centre.x, centre.z), physics->gravity,
                    .rotation = {rotation[1], rotation[2], rotation[3], rotation[0]}};
    in.depth = in.water.height - centre.y;
    if (in.depth < -member->rigid.radius)
        return;
    fluid_force sum = {0};
    TR_EACH (collider, member->rigid.colliders)
        add_collider_force(&in, collider, &sum);
    double mass = member->rigid.mass, share = mass / (mass + ADDED_MASS * sum.displaced);
    tr_vec3 force = tr_add_scaled(tr_scale(sum.force, share), physics->gravity, mass * (share - 1));
    dBodyAddForce(member->body, force.x, force.y, force.z);
    dBodyAddTorque(member->body, sum.torque.x * share, sum.torque.y * share, sum.torque.z * share);
}

/* The wind only pushes, along its own direction, and never slows a body that outruns it. */
static void add_wind(const tr_world *world, const tr_island_member *member)
{
    tr_vec3 wind = tr_scale(tr_world_wind(world), tr_node_grounding(world, member->rigid.node).drift), direction = wind;
    if (!tr_normalize(&direction))
        return;
    double lag = tr_dot(tr_sub(wind, tr_from_ode(dBodyGetLinearVel(member->body))), direction);
    tr_vec3 force = tr_scale(direction, tr_max(lag, 0) * WIND_DRAG * member->rigid.mass);
    dBodyAddForce(member->body, force.x, force.y, force.z);
}

void tr_physics_add_fluid_forces(const tr_physics *physics, const tr_island *island, const tr_island_member *member)
{
    if (!tr_world_scenery(physics->world)->count)
        return;
    add_buoyancy(physics, member, tr_add(island->origin, tr_from_ode(dBodyGetPosition(member->body))));
    add_wind(physics->world, member);
}

bool tr_physics_is_in_moving_water(const tr_physics *physics, const tr_rigid_body *rigid)
{
    tr_water_spot spot = tr_world_water_at(physics->world, rigid->transform.position.x, rigid->transform.position.z);
    if (!spot.node)
        return false;
    double waves = tr_node_water(physics->world, spot.node)->waves;
    return (waves > 0 || !tr_same(spot.current, TR_ZERO)) && rigid->bounds.min.y < spot.level &&
           rigid->bounds.max.y > spot.level - waves;
}
