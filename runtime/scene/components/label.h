/* Labels: words that go about with an object. */
#pragma once

#include "scene/value.h"

typedef struct {
    tr_text text;
} tr_label;

/* Borrowed until it next changes; empty for none. */
tr_text tr_node_label(const tr_world *world, tr_node node);
void tr_node_set_label(tr_world *world, tr_node node, tr_text label);

/* Keeps it out of the picture, unknown to scripts and the journal. */
void tr_node_withhold_label(tr_world *world, tr_node node, bool withheld);

/* Those whose labels are not withheld. Borrowed, in no particular order. */
const tr_nodes *tr_world_labelled(const tr_world *world);
