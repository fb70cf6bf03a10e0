/* The trees of a world's forests, as things to find and to bump into. A hidden forest has none. */
#pragma once

#include "land/forest.h"
#include "land/surface.h"
#include "scene/world.h"

/* False unless it is water that is shown and has a radius. A tide or a flood of endless water leaves trees standing. */
bool tr_node_pond(const tr_world *world, tr_node node, tr_pond *pond);

/* Of an object that is a forest. */
tr_placed_forest tr_node_woods(const tr_world *world, tr_node forest);

/* With the ponds that reach into the area, which finding its trees needs. */
tr_placed_forest tr_node_woods_in(const tr_world *world, tr_node forest, tr_map_rect area);

typedef struct {
    tr_tree tree;
    tr_node forest;
    double distance; /* on the map */
} tr_near_tree;

typedef TR_ARRAY(tr_near_tree) tr_near_trees;

/* Of all forests, nearest first. Free its items. */
tr_near_trees tr_find_trees_near(const tr_world *world, double x, double z, double distance);

/* Replaces `found` with one forest's trees in a rectangle of the map. What is no forest has none. */
void tr_find_trees_around(const tr_world *world, tr_node forest, tr_vec3 centre, tr_vec3 half, tr_trees *found);
