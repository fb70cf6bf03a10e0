/* The component that holds mass, friction and bounce. */
#include "scene/components/physics_material.h"

#include "scene/component.h"

static void list_if_rigid(tr_world *world, tr_node node, void *row)
{
    tr_component_set_member(world, node, TR_PHYSICS_MATERIAL_COMPONENT, ((tr_physics_material *)row)->mass > 0);
}

const tr_component TR_PHYSICS_MATERIAL_DESCRIPTOR = {sizeof(tr_physics_material), .flags = TR_DROPPED_AT_DEFAULT,
                                                     .changed = list_if_rigid};

tr_physics_material tr_node_physics_material(const tr_world *world, tr_node node)
{
    return *(const tr_physics_material *)tr_component_read(world, node, TR_PHYSICS_MATERIAL_COMPONENT);
}

tr_physics_material tr_drawable_surface(const tr_world *world, tr_node drawable)
{
    const tr_physics_material plain = tr_node_physics_material(world, TR_WORLD);
    tr_physics_material surface = plain;
    for (tr_node node = drawable; node; node = tr_node_parent(world, node)) {
        tr_physics_material own = tr_node_physics_material(world, node);
        if (surface.friction == plain.friction)
            surface.friction = own.friction;
        if (surface.bounce == plain.bounce)
            surface.bounce = own.bounce;
    }
    return surface;
}

tr_node tr_node_rigid_root(const tr_world *world, tr_node node)
{
    tr_node root = TR_WORLD;
    for (; node; node = tr_node_parent(world, node)) {
        if (tr_record_of(world, node)->flags & TR_OWNED)
            return TR_WORLD;
        if (tr_node_physics_material(world, node).mass > 0)
            root = node;
    }
    return root;
}

bool tr_world_has_mass(const tr_world *world)
{
    return tr_component_members(world, TR_PHYSICS_MATERIAL_COMPONENT)->count > 0;
}

bool tr_check_rigid_speed(tr_vec3 velocity, tr_vec3 spin, tr_error *err)
{
    /* A body that has reached the limit may be given back what was read from it. */
    const double rounding = 1 + 1e-9;
    if (!(tr_length(velocity) <= TR_MAX_RIGID_SPEED * rounding))
        return tr_fail(err, TR_LIMIT, "an object with a -mass can go at most %g m/s, and that would make it %g",
                       TR_MAX_RIGID_SPEED, tr_length(velocity));
    return tr_length(spin) <= TR_MAX_RIGID_SPIN * rounding ||
           tr_fail(err, TR_LIMIT,
                   "an object with a -mass can spin at most %g degrees a second, and that would make it %g",
                   TR_MAX_RIGID_SPIN, tr_length(spin));
}
