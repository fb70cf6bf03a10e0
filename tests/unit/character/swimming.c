#include "../walk_world.h"

/* A floor at 0, under water of that depth. */
static tr_world *flooded_world(double depth)
{
    tr_world *world = world_with_floor();
    tr_node_set_position(world, tr_node_create(world, TR_WATER, NULL, &(tr_error){0}), (tr_vec3){0, depth, 0});
    return world;
}

static tr_walker after(const tr_world *world, tr_walker walker, tr_walk_input input, int steps)
{
    for (int i = 0; i < steps; i++)
        tr_walk_step(world, &(tr_walk_rules){.speed = 3, .may_fly = true}, &input, &walker);
    return walker;
}

static void wades_slower_the_deeper_it_is(void **state)
{
    tr_world *world = flooded_world(0.675);
    tr_walker walker = after(world, (tr_walker){.grounded = true}, (tr_walk_input){.ahead = 1}, 60);
    assert_near(walker.position.y, 0, 1e-6);
    assert_near(walker.velocity.z, 2.25, 1e-6);
    tr_world_destroy(world);
}

static void swims_at_the_surface_from_above_or_below(void **state)
{
    tr_world *world = flooded_world(5);
    for (int start = 0; start <= 20; start += 20) {
        tr_walker walker = after(world, (tr_walker){.position.y = start}, (tr_walk_input){.ahead = 1}, 180);
        assert_near(walker.position.y, 3.65, 1e-6);
        assert_near(walker.velocity.z, 1.5, 1e-6);
    }
    assert_near(after(world, (tr_walker){0}, (tr_walk_input){0}, 30).position.y, 1, 1e-6);
    tr_world_destroy(world);
}

static void swims_alike_at_any_time_and_can_rest(void **state)
{
    tr_world *world = flooded_world(5);
    tr_walker resting = after(world, (tr_walker){.position.y = 4}, (tr_walk_input){0}, 60);
    tr_world_set_time(world, 12.3);
    tr_walker later = after(world, resting, (tr_walk_input){0}, 60);
    assert_true(tr_walkers_equal(&resting, &later));
    tr_world_destroy(world);
}

static void a_flyer_dives(void **state)
{
    tr_world *world = flooded_world(5);
    tr_walker walker = after(world, (tr_walker){.position.y = 6}, (tr_walk_input){.rise = -1, .fly = true}, 300);
    assert_near(walker.position.y, 0, 1e-6);
    tr_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wades_slower_the_deeper_it_is),
        cmocka_unit_test(swims_at_the_surface_from_above_or_below),
        cmocka_unit_test(swims_alike_at_any_time_and_can_rest),
        cmocka_unit_test(a_flyer_dives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
