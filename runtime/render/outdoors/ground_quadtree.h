/* The quadtree of tiles around the eye: which to make, which to drop and which to draw. Each level reaches a distance
 * from the eye, and by then has turned into the next. A late tile only holds its level's reach back, which then grows
 * over several drawings, so nothing cracks or pops. */
#pragma once

#include "base/table.h"
#include "render/outdoors/ground_tile.h"
#include "render/outdoors/scenery.h"

enum { TR_MOST_GROUND_LEVELS = 40 };

/* A tile, and a bit for each of its quarters that no finer tile covers. */
typedef struct {
    const tr_ground_tile *tile;
    unsigned quarters;
    double distance;
} tr_ground_patch;

/* Zeroed is empty. */
typedef struct {
    tr_ground_resolution resolution;
    GLuint indices;
    tr_table table;
    TR_ARRAY(tr_ground_tile *) tiles;
    TR_ARRAY(tr_ground_tile *)
    batch; /* being made; they come into use together, so that they agree along their edges */
    tr_placed_forest_list forests;

    /* Distances are on the level, with this as the third side: about how far the eye is from the ground. */
    double altitude;
    double reach[TR_MOST_GROUND_LEVELS];
    TR_ARRAY(tr_ground_patch) patches; /* all around the eye, nearest first */
} tr_ground_tree;

/* Brings the patches up to date. Those that tr_ground_shows have maps. */
void tr_ground_tree_update(tr_ground_tree *tree, tr_scenery_job *job, const tr_land *land);
void tr_ground_tree_free(tr_ground_tree *tree, const tr_job_system *job_system);

/* Over how much of the end of its reach a level turns into the next. */
double tr_ground_morph_width(const tr_ground_tree *tree, int level);

/* Which of the patch's quarters the pass draws. */
unsigned tr_ground_shows(const tr_ground_patch *patch, const tr_world *world, const tr_pass *pass);
