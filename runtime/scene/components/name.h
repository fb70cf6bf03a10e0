/* Names, and paths made of them. */
#pragma once

#include "scene/world.h"

enum { TR_MAX_NAME = 255 };

bool tr_check_name(const char *name, tr_error *err);

/* Borrowed: valid until the object is renamed, moved to another parent or deleted. NULL if it has no name. */
const char *tr_node_name(const tr_world *world, tr_node node);

/* A direct part of `parent`, or TR_WORLD. */
tr_node tr_find_child(const tr_world *world, tr_node parent, const char *name);

/* A handle, a name, or either followed by `/part`s. Each name means the direct part so named, else the only one at
 * any depth. TR_WORLD, with the reason, if it finds none; `err` may be NULL, which is much cheaper. */
tr_node tr_find_path(const tr_world *world, const char *path, tr_error *err);
