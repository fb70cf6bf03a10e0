#include "render/outdoors/forest_tiles.h"

#include "land/noise.h"

/* It holds 32 by 32 sites of the first storey. */
static const double FIRST_SIDE = 80;
/* The ground under a tree at the edge depends on samples just outside. */
static const double MARGIN = 2;
enum { DRAWINGS_KEPT = 8 };

typedef struct tr_forest_chore {
    tr_chore chore;
    tr_forest_square square;
    tr_woods woods;
    tr_land land;
    uint64_t stamp;
    tr_vec3 origin;
    tr_plantings trees;
    tr_box box;
} forest_chore;

double tr_forest_square_side(int storey)
{
    return FIRST_SIDE * (1 << storey);
}

tr_tract tr_forest_square_tract(tr_forest_square square)
{
    double side = tr_forest_square_side(square.storey), x = (double)square.column * side, z = (double)square.row * side;
    return (tr_tract){x, z, x + side, z + side};
}

static tr_tract with_margin(tr_forest_square square)
{
    tr_tract area = tr_forest_square_tract(square);
    return (tr_tract){area.min_x - MARGIN, area.min_z - MARGIN, area.max_x + MARGIN, area.max_z + MARGIN};
}

static tr_planting planting_of(const tr_tree *tree, tr_vec3 origin)
{
    enum { OF_A_KIND = TR_TREE_VARIANTS / 2 };
    tr_planting planting = {.height = (float)tree->height,
                            .rank = (float)tree->rank,
                            .variant = (uint8_t)((tree->kind == TR_BIRCH ? OF_A_KIND : 0) + tree->looks % OF_A_KIND),
                            .turn = (uint8_t)(tree->looks >> 8),
                            .tint = (uint8_t)(tree->looks >> 16),
                            .lean = (uint8_t)(tree->looks >> 24)};
    tr_to_floats(tr_sub(tree->foot, origin), planting.foot);
    return planting;
}

static int by_rank(const void *a, const void *b)
{
    double first = ((const tr_tree *)a)->rank, second = ((const tr_tree *)b)->rank;
    return (first > second) - (first < second);
}

static void plant(tr_chore *given)
{
    forest_chore *chore = (forest_chore *)given;
    tr_trees trees = {0};
    tr_forest_find_storey(&chore->woods, &chore->land, chore->square.storey, tr_forest_square_tract(chore->square),
                          &trees);
    if (trees.count) {
        qsort(trees.items, trees.count, sizeof *trees.items, by_rank);
        chore->origin = trees.items[0].foot;
    }
    TR_EACH (tree, trees) {
        TR_PUSH(chore->trees, planting_of(tree, chore->origin));
        chore->box = tr_box_join(chore->box, tr_box_around(tr_sub(tree->foot, chore->origin), TR_ZERO));
    }
    free(trees.items);
}

void tr_forest_tile_finish(tr_forest_tiles *tiles, tr_forest_tile *tile, const tr_crew *crew)
{
    forest_chore *chore = tile->chore;
    if (!chore)
        return;
    tr_chore_finish(crew, &chore->chore);
    free(tile->trees.items);
    tile->trees = chore->trees;
    tile->origin = chore->origin;
    tile->box = chore->box;
    tile->rank_limit = tr_forest_rank_limit(&chore->woods.forest);
    tile->stamp = chore->stamp;
    tile->version = 0;
    tile->chore = NULL;
    tiles->chores--;
    tr_land_free_excerpt(&chore->land);
    free(chore);
    if (tile->trees.count)
        tr_upload_impostors(&tile->buffer, tile->trees.items, tile->trees.count, GL_STATIC_DRAW);
}

bool tr_forest_tile_update(tr_forest_tiles *tiles, tr_forest_tile *tile, const tr_woods *woods, const tr_land *land,
                           const tr_crew *crew, bool may_begin)
{
    if (tile->chore)
        return false;
    uint64_t of_woods = tr_hash_bytes(woods, sizeof *woods), version = of_woods + tr_land_version(land);
    if (tile->version == version)
        return true;
    uint64_t stamp = of_woods + tr_land_stamp(land, with_margin(tile->square));
    if (tile->stamp == stamp) {
        tile->version = version;
        return true;
    }
    if (may_begin) {
        tile->chore = TR_NEW(forest_chore);
        *tile->chore =
            (forest_chore){{plant}, tile->square,       *woods, tr_land_excerpt(land, with_margin(tile->square)),
                           stamp,   .box = TR_EMPTY_BOX};
        tiles->chores++;
        tr_chore_give(crew, &tile->chore->chore);
    }
    return false;
}

static bool same_square(tr_forest_square a, tr_forest_square b)
{
    return a.forest == b.forest && a.storey == b.storey && a.column == b.column && a.row == b.row;
}

tr_forest_tile *tr_forest_tiles_want(tr_forest_tiles *tiles, tr_forest_square square)
{
    uint64_t hash = tr_hash_place(tr_hash_number(square.forest) + (uint64_t)square.storey, square.column, square.row);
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

void tr_forest_tiles_begin(tr_forest_tiles *tiles, const tr_crew *crew)
{
    size_t kept = 0;
    tiles->drawing++;
    for (size_t i = 0; i < tiles->all.count; i++) {
        tr_forest_tile *tile = tiles->all.items[i];
        if (tile->chore && tile->chore->chore.is_done)
            tr_forest_tile_finish(tiles, tile, crew);
        if (tile->chore || tiles->drawing - tile->last_wanted <= DRAWINGS_KEPT)
            tiles->all.items[kept++] = tile;
        else
            drop(tiles, tile);
    }
    tiles->all.count = kept;
}

void tr_forest_tiles_free(tr_forest_tiles *tiles, const tr_crew *crew)
{
    TR_EACH (tile, tiles->all) {
        tr_forest_tile_finish(tiles, *tile, crew);
        drop(tiles, *tile);
    }
    free(tiles->all.items);
    tr_table_free(&tiles->table);
}
