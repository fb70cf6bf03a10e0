/* Solids: the shown shapes that are -solid, or parts of something that is. Nothing within a body is solid. */
#pragma once

#include "scene/world.h"

/* Its own setting. */
bool tr_node_solid(const tr_world *world, tr_node node);
void tr_node_set_solid(tr_world *world, tr_node node, bool solid);

/* Whether there is any solid that no visitor built. */
bool tr_world_has_ground(const tr_world *world);

/* Changes whenever any solid comes, goes or moves. */
uint64_t tr_world_solids_version(const tr_world *world);
