/* Prints digests of the heights and trees of several places, visited forwards or, with an argument, backwards. It needs
 * only land/ and what that uses, so that a test can build it with each compiler. */
#include "land/forest.h"

#include "base/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { SIDE = 48, WOOD_SIDE = 120 };

static const double PLACES[][2] = {{0, 0}, {1200, -1800}, {-5300, -77}, {1e6, 1e6}, {-1e6, 250}};

/* Going backwards, each sample is taken alone. */
static uint64_t digest_heights(const tr_land *land, const double place[2], bool backwards)
{
    const double step = 64;
    double heights[SIDE * SIDE];
    if (!backwards)
        tr_land_sample(land, place[0], place[1], step, SIDE, SIDE, heights);
    for (int row = SIDE - 1; backwards && row >= 0; row--)
        for (int column = SIDE - 1; column >= 0; column--)
            heights[row * SIDE + column] = tr_land_height(land, place[0] + column * step, place[1] + row * step, NULL);
    return tr_hash_bytes(heights, sizeof heights);
}

/* A sum, so that order counts for nothing. */
static uint64_t digest_trees(const tr_land *land, const double place[2], bool backwards, size_t *count)
{
    tr_placed_forest woods = {
        {.seed = 3, .density = 150, .steepest = 35, .timber_line = 220, .shore_line = 1, .birch = 0.25}};
    tr_trees trees = {0};
    int strips = backwards ? 4 : 1;
    double width = (double)WOOD_SIDE / strips;
    for (int strip = strips - 1; strip >= 0; strip--) {
        double west = place[0] + strip * width;
        tr_forest_find(&woods, land, (tr_map_rect){west, place[1], west + width, place[1] + WOOD_SIDE}, &trees);
    }
    uint64_t digest = 0;
    TR_EACH (tree, trees) {
        double numbers[] = {tree->foot.x, tree->foot.y, tree->foot.z, tree->height, tree->radius, tree->kind};
        digest += tr_hash_bytes(numbers, sizeof numbers);
    }
    *count += trees.count;
    free(trees.items);
    return digest;
}

int main(int argc, char **argv)
{
    bool backwards = argc > 1;
    for (int style = TR_NATURAL_TERRAIN; style <= TR_CLASSIC_TERRAIN; style++) {
        tr_land land = {TR_PROCEDURAL_LAND,
                        {.seed = 7, .generator = 1, .style = style, .relief = 400, .breadth = 2000},
                        .scale = TR_ONES,
                        .earthworks = tr_earthworks_create()};
        uint64_t heights = 0, trees = 0;
        size_t count = 0;
        for (size_t i = 0; i < TR_COUNT(PLACES); i++) {
            const double *place = PLACES[backwards ? TR_COUNT(PLACES) - 1 - i : i];
            heights += digest_heights(&land, place, backwards);
            trees += digest_trees(&land, place, backwards, &count);
        }
        printf("%016" PRIx64 " %016" PRIx64 " %zu\n", heights, trees, count);
        tr_earthworks_destroy(land.earthworks);
    }
    return 0;
}
