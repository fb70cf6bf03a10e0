/* Where the trees of a world's forests stand. A hidden forest has none. */
#pragma once

#include "land/forest.h"
#include "land/surface.h"
#include "scene/world.h"

/* False unless it is water that is shown and has a radius. A tide or a flood of endless water leaves trees standing. */
bool tr_node_pond(const tr_world *world, tr_node node, tr_pond *pond);

/* The forest's settings and position. The node must be a forest. */
tr_placed_forest tr_node_woods(const tr_world *world, tr_node forest);

/* As tr_node_woods, with the ponds that reach into the area; finding its trees needs those. */
tr_placed_forest tr_node_woods_in(const tr_world *world, tr_node forest, tr_map_rect area);

typedef struct {
    tr_tree tree;
    tr_node forest;
    double distance; /* on the map */
} tr_near_tree;

typedef TR_ARRAY(tr_near_tree) tr_near_trees;

/* The trees of all forests, nearest first. The caller frees the items. */
tr_near_trees tr_find_trees_near(const tr_world *world, double x, double z, double distance);

/* Replaces `found` with one forest's trees in a rectangle of the map. What is no forest has none. */
void tr_find_trees_around(const tr_world *world, tr_node forest, tr_vec3 centre, tr_vec3 half, tr_trees *found);
