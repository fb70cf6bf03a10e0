#include "scene/components/physics_material.h"

#include "scene/record.h"

tr_substance tr_node_substance(const tr_world *world, tr_node node)
{
    if (!tr_roster_has(&world->rosters[TR_SUBSTANCE_ROSTER], node))
        return TR_USUAL_SUBSTANCE;
    return *(const tr_substance *)tr_side_row(world, TR_SUBSTANCES, node);
}

void tr_node_set_substance(tr_world *world, tr_node node, tr_substance substance)
{
    if (substance.mass > 0)
        tr_roster_add(&world->rosters[TR_MASS_ROSTER], node);
    else
        tr_roster_drop(&world->rosters[TR_MASS_ROSTER], node);
    if (substance.mass == 0 && substance.friction == TR_USUAL_SUBSTANCE.friction && substance.bounce == 0) {
        tr_roster_drop(&world->rosters[TR_SUBSTANCE_ROSTER], node);
        return;
    }
    tr_roster_add(&world->rosters[TR_SUBSTANCE_ROSTER], node);
    *(tr_substance *)tr_side_make(world, TR_SUBSTANCES, node) = substance;
}

tr_substance tr_piece_surface(const tr_world *world, tr_node piece)
{
    tr_substance surface = TR_USUAL_SUBSTANCE;
    for (tr_node node = piece; node; node = tr_node_parent(world, node)) {
        tr_substance own = tr_node_substance(world, node);
        if (surface.friction == TR_USUAL_SUBSTANCE.friction)
            surface.friction = own.friction;
        if (surface.bounce == 0)
            surface.bounce = own.bounce;
    }
    return surface;
}

tr_node tr_node_rigid_whole(const tr_world *world, tr_node node)
{
    tr_node whole = TR_WORLD;
    for (; node; node = tr_node_parent(world, node)) {
        if (tr_record_of(world, node)->flags & TR_OWNED)
            return TR_WORLD;
        if (tr_roster_has(&world->rosters[TR_MASS_ROSTER], node))
            whole = node;
    }
    return whole;
}

bool tr_world_has_mass(const tr_world *world)
{
    return world->rosters[TR_MASS_ROSTER].nodes.count > 0;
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
