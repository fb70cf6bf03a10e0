#include "scene/components/physics_material.h"

#include "scene/record.h"

tr_physics_material tr_node_physics_material(const tr_world *world, tr_node node)
{
    if (!tr_sparse_set_has(&world->rosters[TR_PHYSICS_MATERIAL_SET], node))
        return TR_USUAL_PHYSICS_MATERIAL;
    return *(const tr_physics_material *)tr_side_row(world, TR_PHYSICS_MATERIALS, node);
}

void tr_node_set_physics_material(tr_world *world, tr_node node, tr_physics_material physics_material)
{
    if (physics_material.mass > 0)
        tr_sparse_set_add(&world->rosters[TR_MASS_SET], node);
    else
        tr_sparse_set_drop(&world->rosters[TR_MASS_SET], node);
    if (physics_material.mass == 0 && physics_material.friction == TR_USUAL_PHYSICS_MATERIAL.friction &&
        physics_material.bounce == 0) {
        tr_sparse_set_drop(&world->rosters[TR_PHYSICS_MATERIAL_SET], node);
        return;
    }
    tr_sparse_set_add(&world->rosters[TR_PHYSICS_MATERIAL_SET], node);
    *(tr_physics_material *)tr_side_make(world, TR_PHYSICS_MATERIALS, node) = physics_material;
}

tr_physics_material tr_drawable_surface(const tr_world *world, tr_node piece)
{
    tr_physics_material surface = TR_USUAL_PHYSICS_MATERIAL;
    for (tr_node node = piece; node; node = tr_node_parent(world, node)) {
        tr_physics_material own = tr_node_physics_material(world, node);
        if (surface.friction == TR_USUAL_PHYSICS_MATERIAL.friction)
            surface.friction = own.friction;
        if (surface.bounce == 0)
            surface.bounce = own.bounce;
    }
    return surface;
}

tr_node tr_node_rigid_root(const tr_world *world, tr_node node)
{
    tr_node whole = TR_WORLD;
    for (; node; node = tr_node_parent(world, node)) {
        if (tr_record_of(world, node)->flags & TR_OWNED)
            return TR_WORLD;
        if (tr_sparse_set_has(&world->rosters[TR_MASS_SET], node))
            whole = node;
    }
    return whole;
}

bool tr_world_has_mass(const tr_world *world)
{
    return world->rosters[TR_MASS_SET].nodes.count > 0;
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
