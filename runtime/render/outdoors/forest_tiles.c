/* Builds and caches the tiles of a forest. */
#include "render/outdoors/forest_tiles.h"

#include "land/noise.h"

/* It holds 32 by 32 sites of the first level. */
static const double FIRST_SIDE = 80;
/* The ground under a tree at the edge depends on samples just outside. */
static const double MARGIN = 2;
enum { DRAWINGS_KEPT = 8 };

typedef struct tr_forest_job {
    tr_job job;
    tr_forest_square square;
    tr_placed_forest placed;
    tr_land land;
    uint64_t stamp;
    tr_vec3 origin;
    tr_tree_instances trees;
    tr_box box;
} forest_job;

double tr_forest_square_side(int level)
{
    return FIRST_SIDE * (1 << level);
}

tr_map_rect tr_forest_square_rect(tr_forest_square square)
{
    double side = tr_forest_square_side(square.level), x = (double)square.column * side, z = (double)square.row * side;
    return (tr_map_rect){x, z, x + side, z + side};
}

static tr_map_rect with_margin(tr_forest_square square)
{
    tr_map_rect area = tr_forest_square_rect(square);
    return (tr_map_rect){area.min_x - MARGIN, area.min_z - MARGIN, area.max_x + MARGIN, area.max_z + MARGIN};
}

static tr_tree_instance tree_instance_of(const tr_tree *tree, tr_vec3 origin)
{
    enum { OF_A_KIND = TR_TREE_VARIANTS / 2 };
    tr_tree_instance tree_instance = {
        .height = (float)tree->height,
        .rank = (float)tree->rank,
        .variant = (uint8_t)((tree->kind == TR_BIRCH ? OF_A_KIND : 0) + tree->variation % OF_A_KIND),
        .turn = (uint8_t)(tree->variation >> 8),
        .tint = (uint8_t)(tree->variation >> 16),
        .lean = (uint8_t)(tree->variation >> 24)};
    tr_to_floats(tr_sub(tree->foot, origin), tree_instance.foot);
    return tree_instance;
}

static int by_rank(const void *a, const void *b)
{
    double first = ((const tr_tree *)a)->rank, second = ((const tr_tree *)b)->rank;
    return (first > second) - (first < second);
}

static void find_trees(tr_job *given)
{
    forest_job *job = (forest_job *)given;
    tr_trees trees = {0};
    tr_forest_find_level(&job->placed, &job->land, job->square.level, tr_forest_square_rect(job->square), &trees);
    if (trees.count) {
        qsort(trees.items, trees.count, sizeof *trees.items, by_rank);
        job->origin = trees.items[0].foot;
    }
    TR_EACH (tree, trees) {
        TR_PUSH(job->trees, tree_instance_of(tree, job->origin));
        job->box = tr_box_join(job->box, tr_box_around(tr_sub(tree->foot, job->origin), TR_ZERO));
    }
    free(trees.items);
}

void tr_forest_tile_finish(tr_forest_tiles *tiles, tr_forest_tile *tile, const tr_job_system *job_system)
{
    forest_job *job = tile->job;
    if (!job)
        return;
    tr_job_finish(job_system, &job->job);
    free(tile->trees.items);
    tile->trees = job->trees;
    tile->origin = job->origin;
    tile->box = job->box;
    tile->rank_limit = tr_forest_rank_limit(&job->placed.forest);
    tile->stamp = job->stamp;
    tile->version = 0;
    tile->job = NULL;
    tiles->jobs--;
    tr_land_free_snapshot(&job->land);
    free(job);
    if (tile->trees.count)
        tr_upload_impostors(&tile->buffer, tile->trees.items, tile->trees.count, GL_STATIC_DRAW);
}

bool tr_forest_tile_update(tr_forest_tiles *tiles, tr_forest_tile *tile, const tr_placed_forest *placed,
                           const tr_land *land, const tr_job_system *job_system, bool may_begin)
{
    if (tile->job)
        return false;
    uint64_t of_forest = tr_hash_bytes(placed, sizeof *placed), version = of_forest + tr_land_version(land);
    if (tile->version == version)
        return true;
    uint64_t stamp = of_forest + tr_land_stamp(land, with_margin(tile->square));
    if (tile->stamp == stamp) {
        tile->version = version;
        return true;
    }
    if (may_begin) {
        tile->job = TR_NEW(forest_job);
        *tile->job =
            (forest_job){{find_trees}, tile->square,       *placed, tr_land_snapshot(land, with_margin(tile->square)),
                         stamp,        .box = TR_EMPTY_BOX};
        tiles->jobs++;
        tr_job_submit(job_system, &tile->job->job);
    }
    return false;
}

static bool same_square(tr_forest_square a, tr_forest_square b)
{
    return a.forest == b.forest && a.level == b.level && a.column == b.column && a.row == b.row;
}

tr_forest_tile *tr_forest_tiles_want(tr_forest_tiles *tiles, tr_forest_square square)
{
    uint64_t hash = tr_hash_place(tr_hash_number(square.forest) + (uint64_t)square.level, square.column, square.row);
    tr_forest_tile *tile = tr_table_find(&tiles->table, hash);
    while (tile && !same_square(tile->square, square))
        tile = tr_table_find_next(&tile->link);
    if (!tile) {
        tile = TR_NEW(tr_forest_tile);
        tile->square = square;
        tr_table_add(&tiles->table, &tile->link, hash);
        TR_PUSH(tiles->all, tile);
    }
    tile->last_wanted = tiles->drawing;
    return tile;
}

static void drop(tr_forest_tiles *tiles, tr_forest_tile *tile)
{
    tr_table_remove(&tiles->table, &tile->link);
    glDeleteBuffers(1, &tile->buffer);
    free(tile->trees.items);
    free(tile);
}

void tr_forest_tiles_begin(tr_forest_tiles *tiles, const tr_job_system *job_system)
{
    size_t kept = 0;
    tiles->drawing++;
    for (size_t i = 0; i < tiles->all.count; i++) {
        tr_forest_tile *tile = tiles->all.items[i];
        if (tile->job && tile->job->job.is_done)
            tr_forest_tile_finish(tiles, tile, job_system);
        if (tile->job || tiles->drawing - tile->last_wanted <= DRAWINGS_KEPT)
            tiles->all.items[kept++] = tile;
        else
            drop(tiles, tile);
    }
    tiles->all.count = kept;
}

void tr_forest_tiles_free(tr_forest_tiles *tiles, const tr_job_system *job_system)
{
    TR_EACH (tile, tiles->all) {
        tr_forest_tile_finish(tiles, *tile, job_system);
        drop(tiles, *tile);
    }
    free(tiles->all.items);
    tr_table_free(&tiles->table);
}
