/* Rigid bodies: the objects that have a -mass. The world holds their places and velocities, so whatever changes those
 * there has moved the body. All vectors here are in the world's frame. */
#pragma once

#include "scene/world.h"

#define TR_MAX_GRAVITY 1e4

typedef struct tr_physics tr_physics;

/* The world must outlive it. */
tr_physics *tr_physics_create(tr_world *world);
void tr_physics_destroy(tr_physics *physics);

/* Wakes the bodies that the journal's changes disturb. Call it before each clearing of the journal, and before
 * tr_physics_is_busy. */
void tr_physics_wake_changed(tr_physics *physics);

/* Moves the awake bodies through the seconds that end at the world's time, in one pass of continuous collision
 * detection. */
void tr_physics_advance(tr_physics *physics, double seconds);

bool tr_physics_is_busy(const tr_physics *physics);

bool tr_physics_set_gravity(tr_physics *physics, tr_vec3 gravity, tr_error *err);

typedef struct {
    tr_vec3 linear, angular;
    const tr_vec3 *point; /* where `linear` acts; NULL for the centre of mass */
    double seconds;       /* 0 for an impulse; else it is a force, for the one frame that is this long */
} tr_push;

bool tr_physics_check_push(tr_physics *physics, tr_node body, const tr_push *push, tr_error *err);

/* Call it only if tr_physics_check_push has accepted the push. */
void tr_physics_push(tr_physics *physics, tr_node body, const tr_push *push);

/* Takes hold of a body by that point, which tr_physics_pull then draws towards a target. A level pull leaves its height
 * to gravity. Pulling does nothing for a body that was out of play when grabbed. */
void tr_physics_grab(tr_physics *physics, tr_node body, tr_vec3 point, bool is_level);
void tr_physics_pull(tr_physics *physics, tr_node body, tr_vec3 target);
void tr_physics_let_go(tr_physics *physics, tr_node body);

typedef struct {
    double min, max;      /* degrees from where it was hinged; infinite for no limit */
    double speed, torque; /* of the motor, which is off with no torque */
} tr_hinge_drive;

typedef struct {
    tr_node base; /* what the body is hinged to, or TR_WORLD */
    tr_vec3 point, axis;
} tr_hinge_def;

/* Hinges the body as it now stands, free to turn, in place of any hinge that it had. */
bool tr_physics_hinge(tr_physics *physics, tr_node body, tr_hinge_def def, tr_error *err);
void tr_physics_unhinge(tr_physics *physics, tr_node body);

/* Borrowed, or NULL if the body has no hinge. A hinge goes when its base is deleted. */
const tr_hinge_drive *tr_physics_hinge_drive(const tr_physics *physics, tr_node body);

/* The body must have a hinge. */
void tr_physics_drive_hinge(tr_physics *physics, tr_node body, tr_hinge_drive drive);
/* Degrees from where it was hinged. The body must have a hinge. */
double tr_physics_hinge_angle(const tr_physics *physics, tr_node body);
