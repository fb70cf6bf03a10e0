/* Tags: labels that any number of objects may carry. */
#pragma once

#include "scene/world.h"

enum { TR_MAX_TAGS = 256 };

/* An object's tags are one text, with a space between each and the next. */
bool tr_check_tags(const char *tags, tr_error *err);
void tr_node_set_tags(tr_world *world, tr_node node, const char *tags);

/* Borrowed: valid until they are next set. */
const char *tr_node_tags(const tr_world *world, tr_node node);
bool tr_node_has_tag(const tr_world *world, tr_node node, const char *tag);

/* Appends the objects that carry the tag, in the order that they got it. */
void tr_find_tagged(const tr_world *world, const char *tag, tr_nodes *found);
size_t tr_count_tagged(const tr_world *world, const char *tag);
