/* Buoyancy, currents and wind. Each collider is cut into cells, and the water lifts and drags each as far as it is wet,
 * which also rights a raft and calms its rocking. */
#include "physics/water.h"

#include "scene/outdoors/waters.h"

enum { CELLS_A_SIDE = 3, CELLS = CELLS_A_SIDE * CELLS_A_SIDE * CELLS_A_SIDE };

static const double WATER_DENSITY = 1000;

/* Each second: for each kilogram of water displaced, and of a body in the wind. */
static const double WATER_DRAG = 3, WIND_DRAG = 2;

/* This share of the displaced water has to move with the body, so that even a balloon rises at only 2 g. */
static const double ADDED_MASS = 0.5;

typedef struct {
    tr_vec3 force, torque;
    double displaced; /* kilograms */
} wetting;

typedef struct {
    dBodyID body;
    tr_water_spot water;
    tr_vec3 gravity;
    double depth; /* of the body's centre */
    tr_quat turn;
} bath;

static void wet_cell(const bath *in, tr_vec3 arm, double thickness, double volume, wetting *sum)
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

static double cell_middle(int place)
{
    return (2.0 * (place % CELLS_A_SIDE) + 1) / CELLS_A_SIDE - 1;
}

static void wet_collider(const bath *in, const tr_collider *collider, wetting *sum)
{
    /* A ball floats alike whichever way up it is. */
    tr_quat turn =
        collider->kind == TR_BALL_COLLIDER ? (tr_quat){.w = 1} : tr_quat_mul(in->turn, collider->placing.turn);
    tr_vec3 middle = tr_quat_rotate(in->turn, collider->placing.at);
    double thickness = 2 * tr_length(tr_mul(tr_unturned(turn, TR_AXIS_Y), collider->half)) / CELLS_A_SIDE;
    for (int i = 0; i < CELLS; i++) {
        tr_vec3 cell = {cell_middle(i), cell_middle(i / CELLS_A_SIDE), cell_middle(i / CELLS_A_SIDE / CELLS_A_SIDE)};
        wet_cell(in, tr_add(middle, tr_quat_rotate(turn, tr_mul(cell, collider->half))), tr_max(thickness, TR_THINNEST),
                 tr_collider_volume(collider) / CELLS, sum);
    }
}

static void buoy(const tr_physics *physics, const tr_member *member, tr_vec3 centre)
{
    const dReal *turn = dBodyGetQuaternion(member->body);
    bath in = {member->body, tr_world_water_at(physics->world, centre.x, centre.z), physics->gravity,
               .turn = {turn[1], turn[2], turn[3], turn[0]}};
    in.depth = in.water.height - centre.y;
    if (in.depth < -member->figure.radius)
        return;
    wetting sum = {0};
    TR_EACH (collider, member->figure.colliders)
        wet_collider(&in, collider, &sum);
    double mass = member->figure.mass, share = mass / (mass + ADDED_MASS * sum.displaced);
    tr_vec3 force = tr_add_scaled(tr_scale(sum.force, share), physics->gravity, mass * (share - 1));
    dBodyAddForce(member->body, force.x, force.y, force.z);
    dBodyAddTorque(member->body, sum.torque.x * share, sum.torque.y * share, sum.torque.z * share);
}

/* It only ever pushes, and only along its own way. */
static void blow(const tr_world *world, const tr_member *member)
{
    tr_vec3 wind = tr_scale(tr_world_wind(world), tr_node_footing(world, member->figure.node).drift), way = wind;
    if (!tr_normalize(&way))
        return;
    double lag = tr_dot(tr_sub(wind, tr_from_ode(dBodyGetLinearVel(member->body))), way);
    tr_vec3 force = tr_scale(way, tr_max(lag, 0) * WIND_DRAG * member->figure.mass);
    dBodyAddForce(member->body, force.x, force.y, force.z);
}

void tr_physics_add_flows(const tr_physics *physics, const tr_island *island, const tr_member *member)
{
    if (!tr_world_scenery(physics->world)->count)
        return;
    buoy(physics, member, tr_add(island->origin, tr_from_ode(dBodyGetPosition(member->body))));
    blow(physics->world, member);
}

bool tr_physics_is_stirred(const tr_physics *physics, const tr_rigid_body *figure)
{
    tr_water_spot spot = tr_world_water_at(physics->world, figure->placing.at.x, figure->placing.at.z);
    if (!spot.node)
        return false;
    double waves = tr_node_water(physics->world, spot.node)->waves;
    return (waves > 0 || !tr_same(spot.current, TR_ZERO)) && figure->bounds.min.y < spot.level &&
           figure->bounds.max.y > spot.level - waves;
}
