/* Solids: the shown shapes that are -solid, or parts of something that is. Nothing within a body is solid. */
#pragma once

#include "scene/components/ownership.h"

/* Its own setting. */
bool tr_node_solid(const tr_world *world, tr_node node);
void tr_node_set_solid(tr_world *world, tr_node node, bool solid);

bool tr_drawable_is_solid(const tr_world *world, tr_node drawable);

/* Appends those that the user can see and whose upright boxes touch this one, in no particular order. */
void tr_find_solids(const tr_world *world, tr_box box, tr_user_id user, tr_nodes *found);

/* Whether there is a terrain, or any solid that no visitor built. */
bool tr_world_has_ground(const tr_world *world);

/* Changes whenever any solid comes, goes or moves, or the ground or a tree does. */
uint64_t tr_world_solids_version(const tr_world *world);
