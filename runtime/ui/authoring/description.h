/* Objects and their properties, written as a script would give them. The caller frees each text. */
#pragma once

#include "base/text.h"
#include "scene/property.h"

/* `tank/turret`. Where an object has no name, the path starts with its handle. */
char *tr_describe_path(const tr_world *world, tr_node node);

/* NULL for a kind of value that has no short form. */
char *tr_describe_value(const tr_world *world, const tr_type *type, const tr_value *value);

/* NULL if the object has no such property, or no short form of it. */
char *tr_describe_property(const tr_world *world, tr_node node, const tr_property *property);

/* Whether that value, as tr_describe_property gives it, says something that is not true of every new object. */
bool tr_is_notable(tr_property_id id, const char *value);

/* The command that sets the property. Whatever the value and the object's names hold stays text. */
char *tr_describe_setting(const tr_world *world, tr_node node, const tr_property *property, const char *value);

/* The command that puts the object at that point of its parent's frame. Whatever its names hold stays text. */
char *tr_describe_placing(const tr_world *world, tr_node node, tr_vec3 position);
