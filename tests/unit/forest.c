/* Where trees grow, and how they get in the way. */
#include "walk_world.h"

#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/trees.h"

static const tr_placed_forest WOODS = {
    {.seed = 5, .density = 200, .steepest = 25, .timber_line = 150, .shore_line = 2, .birch = 0.3}};

static tr_world *world_with(tr_kind kind)
{
    tr_world *world = tr_world_create();
    tr_node_create(world, kind, NULL, &(tr_error){0});
    return world;
}

static tr_trees trees_in(const tr_placed_forest *woods, const tr_land *land, double x, double z, double side)
{
    tr_trees trees = {0};
    tr_forest_find(woods, land, (tr_map_rect){x, z, x + side, z + side}, &trees);
    return trees;
}

/* Takes them. Their order makes no difference. */
static uint64_t digest_of(tr_trees trees)
{
    uint64_t sum = 0;
    TR_EACH (tree, trees) {
        double numbers[] = {tree->foot.x, tree->foot.y, tree->foot.z, tree->height, tree->kind};
        sum += tr_hash_bytes(numbers, sizeof numbers);
    }
    free(trees.items);
    return sum;
}

static void trees_are_the_same_however_they_are_reached(void **state)
{
    static const struct {
        double x, z;
        size_t count;
        uint64_t digest;
    } places[] = {
        {-100, -100, 1034, 0x5543135445de4c76U},
        {-5000, -7000, 918, 0x1e870170e7ba8456U},
        {1000000, -1000000, 1112, 0xc10e6bc325b9fa96U},
    };
    tr_world *world = world_with(TR_FOREST);
    tr_land land = tr_world_land(world);
    for (size_t i = 0; i < TR_COUNT(places); i++) {
        tr_trees whole = trees_in(&WOODS, &land, places[i].x, places[i].z, 210);
        uint64_t in_pieces = 0;
        for (int row = 29; row >= 0; row--)
            for (int column = 29; column >= 0; column--)
                in_pieces += digest_of(trees_in(&WOODS, &land, places[i].x + 7 * column, places[i].z + 7 * row, 7));
        assert_int_equal(whole.count, places[i].count);
        assert_int_equal(digest_of(whole), in_pieces);
        assert_int_equal(in_pieces, places[i].digest);
    }
    tr_world_destroy(world);
}

static void level_land_has_the_density_and_the_share_of_birch(void **state)
{
    tr_world *world = world_with(TR_FOREST);
    tr_land land = tr_world_land(world);
    tr_trees trees = trees_in(&WOODS, &land, -1000, -1000, 2000);
    double birches = 0;
    TR_EACH (tree, trees) {
        birches += tree->kind == TR_BIRCH;
        assert_true(tree->foot.y == 0 && tree->height < TR_TALLEST_TREE && tree->radius < TR_WIDEST_TRUNK);
    }
    assert_near((double)trees.count / 400, 200, 20);
    assert_near(birches / (double)trees.count, 0.3, 0.04);
    free(trees.items);
    tr_world_destroy(world);
}

static void trees_keep_to_the_land_that_suits_them(void **state)
{
    tr_world *world = world_with(TR_TERRAIN);
    tr_land land = tr_world_land(world);
    tr_placed_forest woods = WOODS;
    woods.forest.density = 10;
    woods.forest.radius = 2500;
    tr_trees trees = trees_in(&woods, &land, -3000, -3000, 6000);
    size_t near_timber_line = 0;
    TR_EACH (tree, trees) {
        double x = tree->foot.x, z = tree->foot.z, ground = tr_land_base_height(&land, x, z);
        double rise =
            hypot(tr_land_base_height(&land, x + 2, z) - ground, tr_land_base_height(&land, x, z + 2) - ground);
        assert_true(ground >= 2 && ground < 150 && atan(rise / 2) < tr_radians(25) && hypot(x, z) < 2500);
        assert_true(tree->foot.y == tr_land_height(&land, x, z, NULL));
        near_timber_line += ground > 135;
        assert_true(ground <= 135 || tree->height < 12.5);
    }
    assert_true(trees.count > 2000 && near_timber_line > 0);
    free(trees.items);
    tr_world_destroy(world);
}

static void raising_the_ground_lifts_the_same_trees(void **state)
{
    tr_world *world = world_with(TR_FOREST);
    tr_land land = tr_world_land(world);
    tr_trees before = trees_in(&WOODS, &land, -100, -100, 200);
    tr_earthworks_add(land.earthworks, &(tr_earthwork){1, TR_RAISING, 0, 0, 150, 400});
    tr_trees after = trees_in(&WOODS, &land, -100, -100, 200);
    assert_true(before.count > 100);
    assert_int_equal(after.count, before.count);
    for (size_t i = 0; i < after.count; i++)
        assert_true(after.items[i].foot.x == before.items[i].foot.x && after.items[i].foot.y > 0);
    free(before.items);
    free(after.items);
    tr_world_destroy(world);
}

static double walk_at(const tr_world *world, tr_vec3 foot)
{
    tr_walker walker = {.position = {foot.x, 0, foot.z - 1}, .grounded = true};
    for (int i = 0; i < 30; i++) {
        tr_walk_step(world, &(tr_walk_rules){.speed = 3}, &(tr_walk_input){.ahead = 1}, &walker);
        if (fabs(walker.position.x - foot.x) > 0.05)
            break;
    }
    return walker.position.z - foot.z;
}

static void a_trunk_stops_a_walker_until_it_is_felled(void **state)
{
    tr_world *world = world_with(TR_FOREST);
    add_block(world, (tr_vec3){400, 1, 400}, (tr_vec3){0, -0.5, 0});
    tr_near_trees near = tr_find_trees_near(world, 0, 0, 150);
    tr_tree tree = near.items[0].tree;
    assert_near(walk_at(world, tree.foot), -tree.radius - TR_WALKER_RADIUS, 0.05);
    tr_earthworks_add(tr_world_land(world).earthworks, &(tr_earthwork){1, TR_FELLING, tree.foot.x, tree.foot.z, 0.05});
    assert_near(walk_at(world, tree.foot), 0.375, 1e-6);
    free(near.items);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_are_the_same_however_they_are_reached),
        cmocka_unit_test(level_land_has_the_density_and_the_share_of_birch),
        cmocka_unit_test(trees_keep_to_the_land_that_suits_them),
        cmocka_unit_test(raising_the_ground_lifts_the_same_trees),
        cmocka_unit_test(a_trunk_stops_a_walker_until_it_is_felled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
