/* What objects are made of, as far as physics cares. The world only holds it; a stage moves the rigid bodies. */
#pragma once

#include "scene/world.h"

#define TR_MIN_MASS 1e-6
#define TR_MAX_MASS 1e9
#define TR_MAX_RIGID_SIZE 1e4
#define TR_MAX_RIGID_SPEED 1e4
#define TR_MAX_RIGID_SPIN 36000.0

typedef struct {
    double mass, friction, bounce;
} tr_physics_material;

/* For TR_WORLD, the defaults. */
tr_physics_material tr_node_physics_material(const tr_world *world, tr_node node);

/* Its friction and bounce, each from the nearest object around it where that is not the default. */
tr_physics_material tr_drawable_surface(const tr_world *world, tr_node drawable);

/* The outermost object with a mass that it is, or is a part of; else TR_WORLD. Avatars and builds have none. */
tr_node tr_node_rigid_root(const tr_world *world, tr_node node);

bool tr_world_has_mass(const tr_world *world);

bool tr_check_rigid_speed(tr_vec3 velocity, tr_vec3 spin, tr_error *err);
