/* Objects and their properties, written as a script would give them. The caller frees each text. */
#pragma once

#include "base/text.h"
#include "scene/property.h"

/* `tank/turret`. Where an object has no name, the path starts with its handle. */
char *tr_describe_path(const tr_world *world, tr_node node);

/* NULL for a kind of value that has no short form. */
char *tr_describe_value(const tr_world *world, const tr_type *type, const tr_value *value);

/* The command that puts the object at that point of its parent's frame. Whatever its names hold stays text. */
char *tr_describe_placing(const tr_world *world, tr_node node, tr_vec3 position);
