#include "../walk_world.h"

#include "scene/property.h"

static const tr_walk_rules RULES = {.speed = 3, .may_fly = true};
static const tr_walk_input STILL = {0}, AHEAD = {.ahead = 1};

static tr_walker go(const tr_world *world, tr_walker walker, tr_walk_input input, int steps)
{
    for (int i = 0; i < steps; i++)
        tr_walk_step(world, &RULES, &input, &walker);
    return walker;
}

static tr_walker standing_at(double x, double y, double z)
{
    return (tr_walker){.position = {x, y, z}, .grounded = true};
}

static void assert_at_rest(const tr_world *world, tr_walker walker, tr_walk_input input)
{
    tr_walker later = go(world, walker, input, 1);
    assert_true(tr_walkers_equal(&walker, &later));
}

/* It takes six steps to get going, which costs the distance of two and a half. */
static void no_input_is_faster_than_a_run(void **state)
{
    tr_world *world = world_with_floor();
    tr_walker start = standing_at(0, 0, 0);
    assert_near(go(world, start, AHEAD, 60).position.z, 2.875, 1e-9);
    assert_near(go(world, start, (tr_walk_input){.right = 1}, 60).position.x, -2.875, 1e-9);
    assert_near(go(world, start, (tr_walk_input){.ahead = 1, .yaw = 90}, 60).position.x, 2.875, 1e-9);
    assert_near(tr_length(go(world, start, (tr_walk_input){.ahead = 9, .right = 1e300}, 60).position), 2.875, 1e-9);
    assert_near(tr_length(go(world, start, (tr_walk_input){1, 1, 1, .run = true, .fly = true}, 60).velocity), 6, 1e-9);
    assert_at_rest(world, start, (tr_walk_input){NAN, NAN, NAN, NAN});
    assert_near(go(world, start, (tr_walk_input){.right = 1}, 60).yaw, -90, 1e-9);
    assert_near(go(world, start, (tr_walk_input){.ahead = -1}, 60).yaw, 0, 1e-9);
    tr_world_destroy(world);
}

static void slides_along_a_wall_also_far_out(void **state)
{
    for (int i = 0; i < 2; i++) {
        double far = i * 1e7;
        tr_world *world = tr_world_create();
        add_block(world, (tr_vec3){40, 1, 40}, (tr_vec3){far, far - 0.5, far});
        add_block(world, (tr_vec3){40, 3, 0.2}, (tr_vec3){far, far + 1.5, far + 1.1});
        tr_walker end = go(world, standing_at(far, far, far), (tr_walk_input){.ahead = 1, .yaw = 30}, 120);
        assert_near(end.position.z - far, 0.7, 2e-4);
        assert_near(end.position.x - far, 5.875 / 2, 1e-5);
        assert_near(end.position.y - far, 0, 1e-6);
        assert_at_rest(world, go(world, end, STILL, 20), STILL);
        tr_world_destroy(world);
    }
}

static void corners_of_any_angle_hold_still_and_let_go(void **state)
{
    for (int half = 10; half <= 80; half += 7) {
        tr_world *world = world_with_floor();
        for (int side = -1; side <= 1; side += 2)
            tr_node_set_angles(world, add_block(world, (tr_vec3){0, 3, 30}, (tr_vec3){0, 1.5, 5}),
                               (tr_angles){.yaw = side * half});
        tr_walk_input press = {.ahead = 1, .yaw = 3};
        tr_walker end = go(world, standing_at(0.2, 0, 0), press, 400);
        assert_near(end.position.z, 5 - 0.3 / sin(tr_radians(half)), 0.02);
        assert_at_rest(world, end, press);
        assert_true(go(world, end, (tr_walk_input){.ahead = -1}, 60).position.z < end.position.z - 2);
        tr_world_destroy(world);
    }
}

static void scatter(tr_world *world, tr_node thing, uint64_t *seed)
{
    double n[8];
    for (int i = 0; i < 8; i++)
        n[i] = random_between(seed, 0, 1);
    tr_node_set_scale(world, thing, (tr_vec3){0.3 + 2 * n[0], 0.3 + 2 * n[1], 0.3 + 2 * n[2]});
    tr_node_set_position(world, thing, (tr_vec3){3 * n[3] - 1.5, n[4], n[5] + 2.5});
    tr_node_set_angles(world, thing, (tr_angles){360 * n[6], 360 * n[7], 0});
}

static void pressing_into_clutter_never_shakes(void **state)
{
    tr_world *world = world_with_floor();
    tr_node things[6];
    for (int i = 0; i < 6; i++)
        things[i] = add_primitive(world, (tr_primitive){i % 2 ? TR_CUBE : TR_PYRAMID, {1, 1, i % 2}}, TR_ZERO);
    const tr_walk_input run = {.ahead = 1, .run = true};
    uint64_t seed = 1;
    int blocked = 0;
    for (int round = 0; round < 400; round++) {
        for (int i = 0; i < 6; i++)
            scatter(world, things[i], &seed);
        tr_walker first = go(world, standing_at(0, 0, 0), run, 80), walker = first;
        double path = 0;
        for (int i = 0; i < 10; i++) {
            tr_vec3 before = walker.position;
            walker = go(world, walker, run, 1);
            path += tr_distance(before, walker.position);
        }
        blocked += path == 0;
        assert_true(path < 0.005 || tr_distance(first.position, walker.position) > path / 4);
    }
    assert_true(blocked > 50);
    tr_world_destroy(world);
}

static void climbs_a_step_and_not_a_ledge(void **state)
{
    static const double heights[] = {0.05, 0.2, 0.4, 0.43, 0.5, 0.7, 1};
    for (size_t i = 0; i < TR_COUNT(heights); i++) {
        tr_world *world = world_with_floor();
        add_block(world, (tr_vec3){40, heights[i], 10}, (tr_vec3){0, heights[i] / 2, 6});
        tr_walker end = go(world, standing_at(0, 0, 0), AHEAD, 60);
        assert_near(end.position.y, heights[i] <= 0.4 ? heights[i] : 0, 1e-6);
        assert_int_equal(end.position.z > 1, heights[i] <= 0.4);
        assert_true(go(world, end, (tr_walk_input){.ahead = 1, .yaw = 45}, 60).position.x > 1.9);
        end = go(world, go(world, end, (tr_walk_input){.ahead = 1, .jump = true}, 1), AHEAD, 60);
        assert_near(end.position.y, heights[i], 1e-6);
        tr_world_destroy(world);
    }
}

static tr_walker go_on_the_ground(const tr_world *world, tr_walker walker, tr_walk_input input, int steps)
{
    for (int i = 0; i < steps; i++) {
        walker = go(world, walker, input, 1);
        assert_true(walker.grounded);
    }
    return walker;
}

static void runs_up_and_down_stairs_without_leaving_them(void **state)
{
    tr_world *world = world_with_floor();
    for (int i = 0; i < 10; i++)
        add_block(world, (tr_vec3){2, 0.2, 10}, (tr_vec3){0, 0.1 + 0.2 * i, 6 + 0.25 * i});
    tr_walker top = go_on_the_ground(world, standing_at(0, 0, 0), (tr_walk_input){.ahead = 1, .run = true}, 60);
    assert_near(top.position.y, 2, 1e-6);
    assert_near(top.position.z, 5.45, 0.05);
    assert_near(go_on_the_ground(world, top, (tr_walk_input){.ahead = -1, .run = true}, 90).position.y, 0, 1e-6);
    tr_world_destroy(world);
}

static tr_world *world_with_slope(double degrees)
{
    tr_world *world = world_with_floor();
    tr_node_set_angles(world, add_block(world, (tr_vec3){20, 0, 60}, (tr_vec3){0, 0, 1}),
                       (tr_angles){.pitch = -degrees});
    return world;
}

static void climbs_slopes_to_fifty_degrees(void **state)
{
    for (int degrees = 10; degrees <= 50; degrees += 20) {
        tr_world *world = world_with_slope(degrees);
        tr_walker end = go_on_the_ground(world, standing_at(0, 0, 0), AHEAD, 120);
        assert_near(end.position.y, 4.875 * tan(tr_radians(degrees)), 1e-6);
        assert_at_rest(world, go(world, end, STILL, 10), STILL);
        assert_near(go_on_the_ground(world, end, (tr_walk_input){.ahead = -1, .run = true}, 90).position.y, 0, 1e-6);
        tr_world_destroy(world);
    }
    for (int degrees = 53; degrees <= 83; degrees += 10) {
        tr_world *world = world_with_slope(degrees);
        assert_at_rest(world, go(world, standing_at(0, 0, 0), AHEAD, 120), AHEAD);
        tr_walker end = go(world, standing_at(0, 0, 0), (tr_walk_input){.ahead = 1, .jump = true}, 600);
        assert_true(end.position.y < 1.3);
        tr_world_destroy(world);
    }
}

static void keeps_to_hills_of_many_triangles(void **state)
{
    tr_world *world = tr_world_create();
    add_hills(world, 200);
    tr_walker walker = go(world, (tr_walker){.position = {-10, 3, -10}}, STILL, 60);
    for (int i = 0; i < 400; i++) {
        walker = go_on_the_ground(world, walker, (tr_walk_input){.ahead = 1, .yaw = 50}, 1);
        assert_near(walker.position.y, hill_height(walker.position.x, walker.position.z), 0.005);
    }
    assert_near(walker.position.x, -10 + 19.875 * sin(tr_radians(50)), 1e-6);
    tr_world_destroy(world);
}

static double highest_in_a_jump(const tr_world *world)
{
    tr_walker walker = go(world, standing_at(0, 0, 0), (tr_walk_input){.jump = true}, 1);
    double highest = 0;
    for (int i = 0; i < 45; i++) {
        walker = go(world, walker, STILL, 1);
        highest = tr_max(highest, walker.position.y);
    }
    assert_true(walker.grounded);
    return highest;
}

static void jumps_flies_and_meets_the_ceiling(void **state)
{
    tr_world *world = world_with_floor();
    assert_near(highest_in_a_jump(world), 1.1, 0.02);
    tr_walk_input rise = {.rise = 1, .fly = true}, hover = {.fly = true};
    tr_walker aloft = go(world, go(world, standing_at(0, 0, 0), rise, 120), hover, 30);
    assert_near(aloft.position.y, 6, 0.1);
    assert_at_rest(world, aloft, hover);
    for (int i = 0; i < 60; i++)
        tr_walk_step(world, &(tr_walk_rules){.speed = 3}, &rise, &aloft);
    assert_near(aloft.position.y, 0, 1e-6);

    add_block(world, (tr_vec3){10, 0, 10}, (tr_vec3){0, 2.25, 0});
    assert_near(highest_in_a_jump(world), 0.5, 1e-3);
    assert_near(go(world, standing_at(0, 0, 0), rise, 120).position.y, 0.5, 1e-3);
    tr_world_destroy(world);
}

/* The room's walls have no thickness, and it is turned, mirrored and sheared. */
static void never_leaves_a_cluttered_room_at_any_speed(void **state)
{
    uint64_t seed = 5;
    for (int round = 0; round < 6; round++) {
        tr_world *world = tr_world_create();
        tr_node outer = tr_node_create(world, TR_GROUP, NULL, NULL), room = tr_node_create(world, TR_GROUP, NULL, NULL);
        tr_node_place(world, room, outer, NULL);
        tr_node_set_scale(world, outer, (tr_vec3){-1.5, 1, 0.8});
        tr_node_set_angles(world, room, (tr_angles){round * 40, round * 13, round * 7});
        for (int i = 0; i < 6; i++) {
            tr_vec3 axis = {i % 3 == 0, i % 3 == 1, i % 3 == 2};
            tr_node wall = add_block(world, tr_scale(tr_sub(TR_ONES, axis), 10), tr_scale(axis, i < 3 ? 5 : -5));
            tr_node_place(world, wall, room, NULL);
        }
        for (int i = 0; i < 15; i++) {
            tr_vec3 at = {random_between(&seed, -5, 5), random_between(&seed, -5, -2), random_between(&seed, -5, 5)};
            tr_node thing = add_primitive(world, (tr_primitive){(tr_shape)(i % 4), {0.8, 1.1, 1.3}}, at);
            tr_node_set_angles(world, thing, (tr_angles){i * 50, i * 31, 0});
        }
        tr_walk_rules rules = {.speed = round % 3 ? round : 1e9, .may_fly = true};
        tr_walker walker = {0};
        tr_walk_input input;
        tr_affine frame = tr_node_transform(world, room);
        for (int i = 0; i < 1000; i++) {
            if (i % 25 == 0)
                input = (tr_walk_input){1,
                                        0,
                                        random_between(&seed, -1, 1),
                                        random_between(&seed, 0, 360),
                                        true,
                                        random_below(&seed, 3) == 0,
                                        random_below(&seed, 4) == 0};
            tr_walk_step(world, &rules, &input, &walker);
            tr_vec3 within = TR_ZERO;
            assert_true(tr_affine_solve(&frame, tr_add(walker.position, TR_AXIS_Y), &within));
            assert_true(tr_largest(tr_abs(within)) < 4.82);
        }
        tr_world_destroy(world);
    }
}

static void makes_way_for_a_door_and_rides_a_lift(void **state)
{
    tr_world *world = world_with_floor();
    tr_node door = add_block(world, (tr_vec3){4, 2, 0.05}, (tr_vec3){0, 1, -1});
    tr_walker walker = standing_at(0, 0, 0);
    for (int i = 1; i <= 20; i++) {
        tr_node_set_position(world, door, (tr_vec3){0, 1, -1 + 0.2 * i});
        walker = go(world, walker, STILL, 1);
    }
    assert_near(walker.position.z, 3.325, 1e-3);

    add_block(world, (tr_vec3){40, 9, 0}, (tr_vec3){0, 0, 4});
    for (int i = 1; i <= 100; i++) {
        tr_node_set_position(world, door, (tr_vec3){0, 1, 3 + 0.02 * i});
        walker = go(world, walker, STILL, 1);
        assert_true(walker.position.z < 3.72);
    }

    tr_node lift = add_block(world, (tr_vec3){2, 0.1, 2}, (tr_vec3){10, -0.05, 0});
    walker = standing_at(10, 0, 0);
    for (int i = 1; i <= 60; i++) {
        double height = 0.2 * (30 - abs(30 - i));
        tr_node_set_position(world, lift, (tr_vec3){10, height - 0.05, 0});
        walker = go_on_the_ground(world, walker, STILL, 1);
        assert_near(walker.position.y, height, 1e-6);
    }
    tr_world_destroy(world);
}

static void gets_out_of_a_block_but_not_through_a_wall(void **state)
{
    static const double sizes[] = {0.5, 1, 2, 6, 30};
    for (size_t i = 0; i < TR_COUNT(sizes); i++) {
        double size = sizes[i];
        tr_world *world = world_with_floor();
        add_block(world, (tr_vec3){0, 100, 100}, (tr_vec3){0.4, 0, 0});
        add_block(world, (tr_vec3){size, size, size}, (tr_vec3){0.35 - size / 2, size / 2, 0});
        tr_vec3 end = go(world, standing_at(0, 0, 0), STILL, 300).position;
        assert_true(end.x < 0.11);
        assert_true(fabs(end.y - size) < 1e-6 || fabs(end.z) > size / 2 + 0.15 || end.x < 0.2 - size);
        tr_world_destroy(world);
    }
}

static void only_a_world_with_no_ground_has_a_floor_of_its_own(void **state)
{
    tr_world *world = tr_world_create();
    tr_node island = add_block(world, TR_ONES, (tr_vec3){0, -0.5, 0});
    tr_walker walker = go(world, standing_at(0, 0, 0), AHEAD, 60);
    assert_true(walker.position.y < -3);
    assert_true(tr_same(go(world, walker, STILL, 180).position, TR_ZERO));

    tr_node cellar = add_block(world, (tr_vec3){50, 0, 50}, (tr_vec3){0, -300, 0});
    assert_near(go(world, walker, STILL, 600).position.y, -300, 1e-6);

    tr_node_set(world, cellar, TR_PROP_VISIBLE, (tr_value){.flag = false}, NULL);
    tr_node_set_owner(world, island, 2, 1);
    assert_near(go(world, standing_at(0, 5, 3), AHEAD, 60).position.y, 0, 1e-6);
    tr_world_destroy(world);
}

static void solid_covers_parts_and_minds_whom_it_is_for(void **state)
{
    tr_world *world = world_with_floor();
    tr_node house = tr_node_create(world, TR_GROUP, NULL, NULL);
    tr_node wall = add_block(world, (tr_vec3){9, 9, 0}, (tr_vec3){0, 0, 1});
    tr_node_set_solid(world, wall, false);
    tr_node_place(world, wall, house, NULL);
    assert_near(go(world, standing_at(0, 0, 0), AHEAD, 60).position.z, 2.875, 1e-9);
    tr_node_set_solid(world, house, true);
    tr_node_set_audience(world, house, 7);
    for (tr_user_id user = 7; user <= 8; user++) {
        tr_walker walker = standing_at(0, 0, 0);
        for (int i = 0; i < 60; i++)
            tr_walk_step(world, &(tr_walk_rules){.speed = 3, .user = user}, &AHEAD, &walker);
        assert_near(walker.position.z, user == 7 ? 0.7 : 2.875, 2e-4);
    }
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_input_is_faster_than_a_run),
        cmocka_unit_test(slides_along_a_wall_also_far_out),
        cmocka_unit_test(corners_of_any_angle_hold_still_and_let_go),
        cmocka_unit_test(pressing_into_clutter_never_shakes),
        cmocka_unit_test(climbs_a_step_and_not_a_ledge),
        cmocka_unit_test(runs_up_and_down_stairs_without_leaving_them),
        cmocka_unit_test(climbs_slopes_to_fifty_degrees),
        cmocka_unit_test(keeps_to_hills_of_many_triangles),
        cmocka_unit_test(jumps_flies_and_meets_the_ceiling),
        cmocka_unit_test(never_leaves_a_cluttered_room_at_any_speed),
        cmocka_unit_test(makes_way_for_a_door_and_rides_a_lift),
        cmocka_unit_test(gets_out_of_a_block_but_not_through_a_wall),
        cmocka_unit_test(only_a_world_with_no_ground_has_a_floor_of_its_own),
        cmocka_unit_test(solid_covers_parts_and_minds_whom_it_is_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
