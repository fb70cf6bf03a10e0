/* Trees, as a function of a seed, the land and a place. Which of them exist goes by the land before its earthworks,
 * but for those that would stand in a pond. Stored worlds stand among them, so other rules would need a new generator
 * (terrain.h). */
#pragma once

#include "land/land.h"
#include "land/scenery.h"

/* No tree stands within its radius, at or below its level. */
typedef struct {
    double x, z, radius, level;
} tr_pond;

enum { TR_MOST_PONDS = 32 };

/* A forest in its place, which is the middle of its radius. Its trees do not move with that. */
typedef struct {
    tr_forest forest;
    double x, z;
    uint64_t pond_count; /* as wide as its neighbours, since this is hashed as bytes */
    tr_pond ponds[TR_MOST_PONDS];
} tr_placed_forest;

typedef enum { TR_SPRUCE, TR_BIRCH } tr_tree_kind;

typedef struct {
    tr_vec3 foot; /* on the true surface */
    tr_tree_kind kind;
    double height, radius; /* of the trunk, which is an upright cylinder to whatever meets it */
    double rank;           /* those of lower rank than r are an even scatter, from r sites to a hectare */
    uint64_t variation;    /* random bits, for whoever draws it */
} tr_tree;

typedef TR_ARRAY(tr_tree) tr_trees;

#define TR_TALLEST_TREE 28.0
#define TR_WIDEST_TRUNK 0.4 /* its radius */

/* Appends the standing trees whose feet are in the area, in no particular order. The work goes by the area's size. */
void tr_forest_find(const tr_placed_forest *placed, const tr_land *land, tr_map_rect area, tr_trees *found);

/* Each tree is in one level of detail. A level has a quarter of the trees of the one before, all of lower rank, and
 * costs a quarter as much to find. */
enum { TR_FOREST_LEVELS = 6 };
void tr_forest_find_level(const tr_placed_forest *placed, const tr_land *land, int level, tr_map_rect area,
                          tr_trees *found);
double tr_forest_level_least_rank(int level);

/* No tree of the forest has this rank or more. */
double tr_forest_rank_limit(const tr_forest *forest);

/* How much of the ground the crowns hide, from 0 to 1, felled or not. It costs two or three calls of tr_noise, given
 * the ground's height there and the y of its normal. */
double tr_forest_cover(const tr_placed_forest *placed, const tr_land *land, double x, double z, double height,
                       double upright);
