/* What water and wind do to rigid bodies. */
#pragma once

#include "physics/state.h"

/* Before each step of the solver. */
void tr_physics_add_fluid_forces(const tr_physics *physics, const tr_island *island, const tr_island_member *member);

/* Whether it is at the surface of water that moves, and so must not fall asleep. */
bool tr_physics_is_in_moving_water(const tr_physics *physics, const tr_rigid_body *rigid);

/* physics_figure.c. In cubic metres; a hull's is a guess from its box. */
double tr_collider_volume(const tr_collider *collider);
