#include "scene/components/velocity.h"

#include "scene/property.h"
#include "scene/record.h"

tr_vec3 tr_node_velocity(const tr_world *world, tr_node node)
{
    if (!tr_sparse_set_has(&world->rosters[TR_FLYING_SET], node))
        return TR_ZERO;
    return ((const tr_flight_row *)tr_side_row(world, TR_FLIGHTS, node))->velocity;
}

tr_vec3 tr_node_spin(const tr_world *world, tr_node node)
{
    if (!tr_sparse_set_has(&world->rosters[TR_FLYING_SET], node))
        return TR_ZERO;
    return ((const tr_flight_row *)tr_side_row(world, TR_FLIGHTS, node))->spin;
}

static void set_flight(tr_world *world, tr_node node, tr_vec3 velocity, tr_vec3 spin)
{
    if (tr_same(velocity, TR_ZERO) && tr_same(spin, TR_ZERO)) {
        tr_sparse_set_drop(&world->rosters[TR_FLYING_SET], node);
    } else {
        tr_sparse_set_add(&world->rosters[TR_FLYING_SET], node);
        *(tr_flight_row *)tr_side_make(world, TR_FLIGHTS, node) = (tr_flight_row){.velocity = velocity, .spin = spin};
    }
}

void tr_node_set_velocity(tr_world *world, tr_node node, tr_vec3 velocity)
{
    if (tr_same(velocity, tr_node_velocity(world, node)))
        return;
    set_flight(world, node, velocity, tr_node_spin(world, node));
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_VELOCITY));
}

void tr_node_set_spin(tr_world *world, tr_node node, tr_vec3 spin)
{
    if (tr_same(spin, tr_node_spin(world, node)))
        return;
    set_flight(world, node, tr_node_velocity(world, node), spin);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_SPIN));
}

static double within_the_world(double coordinate)
{
    return tr_clamp(coordinate, -TR_MAX_DISTANCE, TR_MAX_DISTANCE);
}

/* Measured from where the flight began, so that rounding does not add up. Any other move begins it afresh. */
static void fly(tr_world *world, tr_node node, tr_flight_row *flight)
{
    tr_vec3 position = tr_node_pose(world, node)->position;
    if (!flight->under_way || !tr_same(position, flight->reached))
        *flight = (tr_flight_row){flight->velocity, flight->spin, position, position, world->time_before, true};
    tr_vec3 to = tr_add_scaled(flight->start, flight->velocity, world->time - flight->start_time);
    flight->reached = (tr_vec3){within_the_world(to.x), within_the_world(to.y), within_the_world(to.z)};
    tr_node_set_position(world, node, flight->reached);
}

static void turn(tr_world *world, tr_node node, tr_vec3 spin)
{
    double degrees = tr_length(spin) * (world->time - world->time_before);
    if (tr_normalize(&spin))
        tr_node_set_orientation(world, node,
                                tr_quat_mul(tr_quat_about(spin, degrees), tr_node_pose(world, node)->orientation));
}

void tr_world_fly(tr_world *world)
{
    TR_EACH (node, world->rosters[TR_FLYING_SET].nodes) {
        tr_flight_row *flight = tr_side_row(world, TR_FLIGHTS, *node);
        if (tr_sparse_set_has(&world->rosters[TR_MASS_SET], *node)) {
            flight->under_way = false;
            continue;
        }
        if (!tr_same(flight->velocity, TR_ZERO))
            fly(world, *node, flight);
        if (!tr_same(flight->spin, TR_ZERO))
            turn(world, *node, flight->spin);
    }
}

bool tr_world_has_flight(const tr_world *world)
{
    return world->rosters[TR_FLYING_SET].nodes.count > 0;
}
