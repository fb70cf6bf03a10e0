/* physics/physics.h for the small build, which has no ODE. A world with no mass behaves as in the full one. */
#include "physics/physics.h"
#include "scene/components/physics_material.h"

#include <stdio.h>

static const char NO_PHYSICS[] = "this page was exported without physics, since its script does not name -mass; "
                                 "write that word in the script, even in a comment, and export it again";

struct tr_physics {
    tr_world *world;
};

tr_physics *tr_physics_create(tr_world *world)
{
    tr_physics *physics = TR_NEW(tr_physics);
    physics->world = world;
    return physics;
}

void tr_physics_destroy(tr_physics *physics)
{
    free(physics);
}

/* Playing on would show bodies that hang in the air. The page shows the last line that was printed. */
void tr_physics_wake_changed(tr_physics *physics)
{
    if (!tr_world_has_mass(physics->world))
        return;
    fprintf(stderr, "troupe: %s\n", NO_PHYSICS);
    abort();
}

void tr_physics_advance(tr_physics *physics, double seconds)
{
    tr_physics_wake_changed(physics);
}

bool tr_physics_is_busy(const tr_physics *physics)
{
    return false;
}

bool tr_physics_set_gravity(tr_physics *physics, tr_vec3 gravity, tr_error *err)
{
    return tr_fail(err, TR_LIMIT, "%s", NO_PHYSICS);
}

bool tr_physics_check_push(tr_physics *physics, tr_node body, const tr_push *push, tr_error *err)
{
    return tr_fail(err, TR_LIMIT, "%s", NO_PHYSICS);
}

bool tr_physics_hinge(tr_physics *physics, tr_node body, tr_hinge_def def, tr_error *err)
{
    return tr_fail(err, TR_LIMIT, "%s", NO_PHYSICS);
}

const tr_hinge_drive *tr_physics_hinge_drive(const tr_physics *physics, tr_node body)
{
    return NULL;
}

/* Each of the rest is called only for a body, a push that was accepted, or a hinge. */

void tr_physics_push(tr_physics *physics, tr_node body, const tr_push *push)
{
}

void tr_physics_grab(tr_physics *physics, tr_node body, tr_vec3 point, bool is_level)
{
}

void tr_physics_pull(tr_physics *physics, tr_node body, tr_vec3 target)
{
}

void tr_physics_let_go(tr_physics *physics, tr_node body)
{
}

void tr_physics_unhinge(tr_physics *physics, tr_node body)
{
}

void tr_physics_drive_hinge(tr_physics *physics, tr_node body, tr_hinge_drive drive)
{
}

double tr_physics_hinge_angle(const tr_physics *physics, tr_node body)
{
    return 0;
}
