/* Whose an object is, and whom it is for. */
#pragma once

#include "scene/world.h"

/* Permanent within a world's data file; 0 is nobody. */
typedef uint64_t tr_user_id;

/* The one user of a script that runs alone. No visitor has this id. */
enum { TR_LOCAL_USER = 1 };

/* A top-level object with an owner is an avatar or a build, and not the script's: clearing the world spares it, with
 * its parts. Scripts read these as -owner and -build, and cannot set them. A clone has neither. */
void tr_node_set_owner(tr_world *world, tr_node node, tr_user_id owner, uint64_t build);
tr_user_id tr_node_owner(const tr_world *world, tr_node node);
uint64_t tr_node_build(const tr_world *world, tr_node node);

/* The avatar or build that the object is, or is a part of; else TR_WORLD. */
tr_node tr_node_owned_root(const tr_world *world, tr_node node);

/* Its own -user: the only one who is sent it and its parts. 0 for everyone. */
tr_user_id tr_node_audience(const tr_world *world, tr_node node);
void tr_node_set_audience(tr_world *world, tr_node node, tr_user_id audience);

/* Whether neither it nor anything that it is a part of is for somebody else. For user 0, everything is. */
bool tr_node_is_for(const tr_world *world, tr_node node, tr_user_id user);

/* `roles` are words with a space between, or NULL. `admin` includes `moderator`, and that includes `builder`. */
bool tr_roles_include(const char *roles, const char *role);
