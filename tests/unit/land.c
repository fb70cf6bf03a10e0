#include "replication.h"
#include "walk_world.h"

#include "collision/picking.h"
#include "land/forest.h"
#include "scene/outdoors/outdoors.h"
#include "scene/property.h"

static tr_world *grown_world(tr_terrain_style style)
{
    tr_world *world = tr_world_create();
    tr_node terrain = tr_node_create(world, TR_TERRAIN, NULL, &(tr_error){0});
    assert_true(tr_node_set(world, terrain, TR_PROP_STYLE, (tr_value){.choice = style}, &(tr_error){0}));
    return world;
}

/* 40 m square: level at 0 to the west of x = 0, and rising at that slope to the east. */
static tr_world *sloping_world(double slope)
{
    enum { SIDE = 41 };
    tr_elevation *grid = tr_elevation_create(SIDE, SIDE);
    grid->spacing_x = grid->spacing_z = 1;
    grid->highest = 20 * slope;
    for (int i = 0; i < SIDE * SIDE; i++)
        grid->heights[i] = (float)(tr_max(i % SIDE - 20, 0) * slope);
    tr_world *world = grown_world(TR_NATURAL_TERRAIN);
    tr_node_give_elevation(world, tr_world_terrain(world), grid);
    tr_elevation_release(grid);
    return world;
}

static double altitude_of(const tr_world *world, const tr_walker *walker)
{
    tr_land land = tr_world_land(world);
    return walker->position.y - tr_land_height(&land, walker->position.x, walker->position.z, NULL);
}

static void walk(const tr_world *world, tr_walk_input input, int steps, tr_walker *walker)
{
    for (int i = 0; i < steps; i++)
        tr_walk_step(world, &(tr_walk_rules){.speed = 3}, &input, walker);
}

/* The classic style's tiles, and their cells, end on multiples of half a breadth, and a fifteenth. */
static void heights_are_continuous_across_every_border(void **state)
{
    const double hair = 1e-5;
    for (int style = TR_NATURAL_TERRAIN; style <= TR_CLASSIC_TERRAIN; style++) {
        tr_terrain terrain = {.seed = 5, .generator = 1, .style = style, .relief = 400, .breadth = 1500};
        for (int i = -200; i < 200; i++)
            for (int k = 0; k < 60; k++) {
                double border = i * 50.0 + (k % 2 ? 1.5e6 : 0), along = k * 250.0 - 7500 + (k % 3 ? 31.7 : 0);
                assert_near(tr_terrain_height(&terrain, border - hair, along),
                            tr_terrain_height(&terrain, border + hair, along), 1e-3);
                assert_near(tr_terrain_height(&terrain, along, border - hair),
                            tr_terrain_height(&terrain, along, border + hair), 1e-3);
            }
    }
}

static void natural_land_has_no_step_anywhere(void **state)
{
    tr_terrain terrain = {.seed = 7, .generator = 1, .relief = 400, .breadth = 2000};
    double last = tr_terrain_height(&terrain, 0, 0), highest = 0;
    for (int i = 1; i < 400000; i++) {
        double height = tr_terrain_height(&terrain, i * 0.012, i * -0.016);
        assert_near(height, last, 0.1);
        highest = tr_max(highest, last = height);
    }
    assert_true(highest > 300);
}

static void tiles_agree_along_their_borders_at_any_step(void **state)
{
    for (int style = TR_NATURAL_TERRAIN; style <= TR_CLASSIC_TERRAIN; style++) {
        tr_world *world = grown_world(style);
        tr_land land = tr_world_land(world);
        double west[9][9], east[5][5];
        tr_land_sample(&land, -1000064, -64, 8, 9, 9, west[0]);
        tr_land_sample(&land, -1000000, -64, 16, 5, 5, east[0]);
        for (size_t row = 0; row < 5; row++)
            assert_true(west[2 * row][8] == east[row][0]);
        tr_world_destroy(world);
    }
}

static void a_version_goes_by_what_the_land_is(void **state)
{
    tr_world *one = grown_world(TR_NATURAL_TERRAIN), *same = grown_world(TR_NATURAL_TERRAIN);
    tr_land a = tr_world_land(one), b = tr_world_land(same);
    assert_true(tr_land_version(&a) == tr_land_version(&b));
    tr_earthworks_add(a.earthworks, &(tr_earthwork){1, TR_RAISING, 0, 0, 5, 1});
    tr_earthworks_add(b.earthworks, &(tr_earthwork){1, TR_RAISING, 0, 0, 5, 2});
    assert_true(tr_land_version(&a) != tr_land_version(&b));
    tr_world_destroy(one);
    tr_world_destroy(same);
}

static void a_walker_keeps_to_the_ground_at_full_speed(void **state)
{
    for (int far = 0; far < 2; far++) {
        tr_world *world = grown_world(TR_NATURAL_TERRAIN);
        tr_node_set_scale(world, tr_world_terrain(world), (tr_vec3){1, 0.3, 1}); /* so that no cliff is in the way */
        tr_walker walker = {.position = {far * -1e6, -500, far * 1e6}};
        walk(world, (tr_walk_input){0}, 2, &walker);
        for (int i = 0; i < 1200; i++) {
            walk(world, (tr_walk_input){.ahead = 1, .run = true}, 1, &walker);
            assert_near(altitude_of(world, &walker), 0, 1e-3);
            assert_true(walker.grounded);
        }
        assert_near(walker.position.z - far * 1e6, 120, 1);
        tr_world_destroy(world);
    }
}

static void a_slope_is_climbed_and_a_cliff_is_not(void **state)
{
    const double slopes[] = {1.1, 1.3, 1.7, 3, 20};
    for (size_t i = 0; i < TR_COUNT(slopes); i++)
        for (int jump = 0; jump < 2; jump++) {
            tr_world *world = sloping_world(slopes[i]);
            tr_walker walker = {.position = {-2, 0, 0}};
            walk(world, (tr_walk_input){.ahead = 1, .yaw = 80, .run = true, .jump = jump}, 400, &walker);
            assert_true(i ? walker.position.y < 2 : walker.position.y > 15);
            assert_true(altitude_of(world, &walker) > -0.41);
            tr_world_destroy(world);
        }
}

static void one_set_on_a_cliff_slides_to_its_foot(void **state)
{
    tr_world *world = sloping_world(2);
    tr_walker walker = {.position = {10, 0, 0}};
    walk(world, (tr_walk_input){0}, 600, &walker);
    assert_true(walker.grounded && walker.position.y < 0.5);
    tr_world_destroy(world);
}

static void a_long_fall_ends_on_the_ground(void **state)
{
    tr_world *world = sloping_world(0);
    tr_node_set_position(world, tr_world_terrain(world), (tr_vec3){0, -300, 0});
    tr_walker walker = {0};
    walk(world, (tr_walk_input){0}, 600, &walker);
    assert_near(walker.position.y, -300, 1e-6);
    tr_world_destroy(world);
}

static void a_grid_ends_at_its_edge(void **state)
{
    tr_world *world = sloping_world(0);
    tr_walker walker = {.position = {-15, 0, 0}};
    walk(world, (tr_walk_input){.ahead = 1, .yaw = -80, .jump = true}, 300, &walker);
    assert_near(walker.position.x, -20, 1e-9);
    assert_true(walker.position.z > 2 && walker.position.y >= 0);
    assert_true(tr_pick(world, &(tr_ray){{-19.9, 5, 0}, {0, -1, 0}, 100}).node == tr_world_terrain(world));
    assert_true(tr_pick(world, &(tr_ray){{-20.1, 5, 0}, {0, -1, 0}, 100}).node == TR_WORLD);
    add_block(world, (tr_vec3){20, 1, 40}, (tr_vec3){-30, -0.5, 0});
    walk(world, (tr_walk_input){.ahead = 1, .yaw = -90}, 120, &walker);
    assert_true(walker.position.x < -24 && walker.grounded);
    tr_world_destroy(world);
}

static void one_set_within_a_trunk_is_let_out(void **state)
{
    tr_world *world = grown_world(TR_NATURAL_TERRAIN);
    tr_node forest = tr_node_create(world, TR_FOREST, NULL, &(tr_error){0});
    tr_land land = tr_world_land(world);
    tr_trees trees = {0};
    tr_forest_find(&(tr_placed_forest){*tr_node_forest(world, forest)}, &land, (tr_map_rect){-100, 0, 100, 200},
                   &trees);
    assert_true(trees.count > 50);
    TR_EACH (tree, trees) {
        tr_walker walker = {.position = tree->foot};
        walk(world, (tr_walk_input){0}, 40, &walker);
        double aside = hypot(walker.position.x - tree->foot.x, walker.position.z - tree->foot.z);
        assert_true(aside > TR_WALKER_RADIUS + tree->radius / 2 && aside < 2);
        assert_near(altitude_of(world, &walker), 0, 1e-3);
    }
    free(trees.items);
    tr_world_destroy(world);
}

static void only_the_seed_is_sent(void **state)
{
    theatre t = open_theatre();
    tr_node terrain = tr_node_create(t.world, TR_TERRAIN, NULL, &(tr_error){0});
    assert_true(tr_node_set(t.world, terrain, TR_PROP_SEED, (tr_value){.number = 1e15 - 1}, &(tr_error){0}));
    tr_node_set_position(t.world, terrain, (tr_vec3){0.1, 0.2, 0.3});
    watcher *w = add_watcher(&t, 2, 150);
    w->viewpoint.eye = (tr_vec3){-1e6, 0, 1e6};
    run_frames(&t, 60);
    assert_true(w->largest < 250 && !w->wanted.count);
    tr_land here = tr_world_land(t.world), there = tr_world_land(w->world);
    assert_int_equal(there.source, TR_PROCEDURAL_LAND);
    assert_true(tr_land_height(&here, -1e6, 1e6, NULL) == tr_land_height(&there, -1e6, 1e6, NULL));
    close_theatre(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_are_continuous_across_every_border),
        cmocka_unit_test(natural_land_has_no_step_anywhere),
        cmocka_unit_test(tiles_agree_along_their_borders_at_any_step),
        cmocka_unit_test(a_version_goes_by_what_the_land_is),
        cmocka_unit_test(only_the_seed_is_sent),
        cmocka_unit_test(a_walker_keeps_to_the_ground_at_full_speed),
        cmocka_unit_test(a_slope_is_climbed_and_a_cliff_is_not),
        cmocka_unit_test(one_set_on_a_cliff_slides_to_its_foot),
        cmocka_unit_test(a_long_fall_ends_on_the_ground),
        cmocka_unit_test(one_set_within_a_trunk_is_let_out),
        cmocka_unit_test(a_grid_ends_at_its_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
