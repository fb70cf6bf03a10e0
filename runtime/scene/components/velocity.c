/* The component that holds velocity and spin, and the motion of what has no mass. */
#include "scene/components/velocity.h"

#include "scene/component.h"
#include "scene/components/physics_material.h"

static void restart_flight(tr_world *world, tr_node node, void *row)
{
    ((tr_velocity *)row)->under_way = false;
}

const tr_component TR_VELOCITY_DESCRIPTOR = {sizeof(tr_velocity), .flags = TR_LISTED | TR_DROPPED_AT_DEFAULT,
                                             .changed = restart_flight};

tr_vec3 tr_node_velocity(const tr_world *world, tr_node node)
{
    return ((const tr_velocity *)tr_component_read(world, node, TR_VELOCITY_COMPONENT))->velocity;
}

tr_vec3 tr_node_spin(const tr_world *world, tr_node node)
{
    return ((const tr_velocity *)tr_component_read(world, node, TR_VELOCITY_COMPONENT))->spin;
}

void tr_node_set_velocity(tr_world *world, tr_node node, tr_vec3 velocity)
{
    if (tr_same(velocity, tr_node_velocity(world, node)))
        return;
    ((tr_velocity *)tr_component_edit(world, node, TR_VELOCITY_COMPONENT))->velocity = velocity;
    tr_component_changed(world, node, TR_VELOCITY_COMPONENT);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_VELOCITY));
}

void tr_node_set_spin(tr_world *world, tr_node node, tr_vec3 spin)
{
    if (tr_same(spin, tr_node_spin(world, node)))
        return;
    ((tr_velocity *)tr_component_edit(world, node, TR_VELOCITY_COMPONENT))->spin = spin;
    tr_component_changed(world, node, TR_VELOCITY_COMPONENT);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_SPIN));
}

static double within_the_world(double coordinate)
{
    return tr_clamp(coordinate, -TR_MAX_DISTANCE, TR_MAX_DISTANCE);
}

/* Measured from where the flight began, so that rounding does not add up. Any other move begins it afresh. */
static void fly(tr_world *world, tr_node node, tr_velocity *flight)
{
    tr_vec3 position = tr_node_pose(world, node)->position;
    if (!flight->under_way || !tr_same(position, flight->reached)) {
        flight->start = position;
        flight->start_time = world->time_before;
        flight->under_way = true;
    }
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

void tr_world_apply_velocities(tr_world *world)
{
    TR_EACH (node, *tr_component_members(world, TR_VELOCITY_COMPONENT)) {
        tr_velocity *flight = tr_component_row(world, *node, TR_VELOCITY_COMPONENT);
        if (tr_world_has_mass(world) && tr_node_physics_material(world, *node).mass > 0) {
            flight->under_way = false;
            continue;
        }
        if (!tr_same(flight->velocity, TR_ZERO))
            fly(world, *node, flight);
        if (!tr_same(flight->spin, TR_ZERO))
            turn(world, *node, flight->spin);
    }
}

bool tr_world_has_velocities(const tr_world *world)
{
    return tr_component_members(world, TR_VELOCITY_COMPONENT)->count > 0;
}
