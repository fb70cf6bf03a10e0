/* Squares of trees, made by the job system and kept while they are wanted. Each level of a forest has its own, twice
 * as wide as those of the last, so no tree is in two and none changes tile as the viewer moves. */
#pragma once

#include "base/jobs.h"
#include "land/forest.h"
#include "render/outdoors/tree_assets.h"
#include "scene/world.h"

typedef struct {
    tr_node forest;
    int level;
    int64_t column, row;
} tr_forest_square;

typedef TR_ARRAY(tr_tree_instance) tr_tree_instances;

typedef struct {
    tr_link link;
    tr_forest_square square;
    tr_vec3 origin;
    tr_tree_instances trees; /* by rank */
    tr_box box;              /* of their feet, from the origin */
    double rank_limit;
    GLuint buffer;
    uint64_t stamp, version; /* of what it shows, and of the land and forest when that was last checked */
    uint64_t last_wanted;
    struct tr_forest_job *job; /* or NULL */
} tr_forest_tile;

typedef TR_ARRAY(tr_forest_tile *) tr_forest_tile_list;

/* Zeroed is empty. */
typedef struct {
    tr_table table;
    tr_forest_tile_list all;
    uint64_t drawing;
    size_t jobs;
} tr_forest_tiles;

double tr_forest_square_side(int level);
tr_map_rect tr_forest_square_rect(tr_forest_square square);

/* Before each drawing: takes in what is done, and lets go of what has not been wanted for a while. */
void tr_forest_tiles_begin(tr_forest_tiles *tiles, const tr_job_system *job_system);

/* Borrowed until the next drawing. A new one is empty. */
tr_forest_tile *tr_forest_tiles_want(tr_forest_tiles *tiles, tr_forest_square square);

/* True if it is up to date. If not, it begins to remake it where it `may_begin`, and it keeps its trees meanwhile. */
bool tr_forest_tile_update(tr_forest_tiles *tiles, tr_forest_tile *tile, const tr_placed_forest *placed,
                           const tr_land *land, const tr_job_system *job_system, bool may_begin);
void tr_forest_tile_finish(tr_forest_tiles *tiles, tr_forest_tile *tile, const tr_job_system *job_system);

void tr_forest_tiles_free(tr_forest_tiles *tiles, const tr_job_system *job_system);
