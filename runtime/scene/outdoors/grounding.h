/* Keeps -grounded objects on the ground, and -afloat ones on the water. Rigid bodies and users' avatars find the ground
 * themselves. */
#pragma once

#include "scene/world.h"

bool tr_node_can_be_grounded(const tr_world *world, tr_node node);

/* Sets down the object and its parts, where they ask for it. */
void tr_node_apply_grounding(tr_world *world, tr_node root);

/* Sets down all that the journal says have changed; or everything, if the ground has changed since the
 * call that left `ground_version`. */
void tr_world_apply_grounding(tr_world *world, uint64_t *ground_version);
