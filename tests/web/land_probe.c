/* Prints digests of the bits of heights and trees, near the origin and far from it. */
#include "base/table.h"
#include "land/forest.h"

#include <inttypes.h>
#include <stdio.h>

enum { SIDE = 48 };

static uint64_t digest_heights(const tr_land *land, double x, double z)
{
    double heights[SIDE * SIDE];
    tr_land_sample(land, x, z, 16, SIDE, SIDE, heights);
    uint64_t digest = tr_hash_bytes(heights, sizeof heights);
    for (int i = 0; i < SIDE; i++) {
        tr_vec3 normal;
        double height = tr_land_height(land, x + i * 3.37, z + i * 1.91, &normal);
        double numbers[] = {height, normal.x, normal.y, normal.z};
        digest = tr_hash_number(digest) + tr_hash_bytes(numbers, sizeof numbers);
    }
    return digest;
}

static uint64_t digest_trees(const tr_trees *trees)
{
    uint64_t digest = 0;
    TR_EACH (tree, *trees) {
        double numbers[] = {tree->foot.x, tree->foot.y, tree->foot.z, tree->kind,
                            tree->height, tree->radius, tree->rank};
        digest += tr_hash_number(tr_hash_bytes(numbers, sizeof numbers) + tree->variation);
    }
    return digest;
}

static void report(int style, double x, double z)
{
    static const tr_placed_forest woods = {
        {.seed = 5, .density = 200, .steepest = 50, .timber_line = 900, .shore_line = -900, .birch = 0.3}};
    tr_land land = {TR_PROCEDURAL_LAND,
                    {.seed = 7, .generator = 1, .style = style, .relief = 400, .breadth = 2000},
                    .scale = {1, 1, 1},
                    .earthworks = tr_earthworks_create()};
    tr_earthworks_add(land.earthworks, &(tr_earthwork){1, TR_RAISING, x + 40, z + 30, 35, 6.5});
    tr_earthworks_add(land.earthworks, &(tr_earthwork){2, TR_FLATTENING, x + 90, z + 50, 30, 12.25});
    tr_earthworks_add(land.earthworks, &(tr_earthwork){TR_FIRST_STORED_EARTHWORK, TR_FELLING, x, z, 50});
    tr_trees trees = {0};
    tr_forest_find(&woods, &land, (tr_map_rect){x, z, x + 400, z + 400}, &trees);
    printf("style %d at %.0f %.0f: heights %" PRIx64 ", %zu trees %" PRIx64 "\n", style, x, z,
           digest_heights(&land, x, z), trees.count, digest_trees(&trees));
    free(trees.items);
    tr_earthworks_destroy(land.earthworks);
}

int main(void)
{
    static const double places[][2] = {{0, 0}, {-3000, 1700}, {1e6, -1e6}, {-1e6, 1e6}};
    for (int style = TR_NATURAL_TERRAIN; style <= TR_CLASSIC_TERRAIN; style++)
        for (size_t i = 0; i < TR_COUNT(places); i++)
            report(style, places[i][0], places[i][1]);
    puts("done");
    return 0;
}
