/* Labels: words that go about with an object. */
#pragma once

#include "scene/value.h"

/* Borrowed until it next changes; empty for none. */
tr_text tr_node_label(const tr_world *world, tr_node node);
void tr_node_set_label(tr_world *world, tr_node node, tr_text label);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_labelled(const tr_world *world);
