#include "replication.h"
#include "scene/outdoors/outdoors.h"

static void a_late_grid_is_awaited_and_never_grown(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 0, 100);
    run_frames(&t, 30);
    tr_elevation *grid = tr_elevation_create(3, 3);
    grid->heights[4] = 12.3F;
    tr_elevation_finish(grid);
    tr_node_give_elevation(t.world, tr_node_create(t.world, TR_TERRAIN, NULL, &(tr_error){0}), grid);

    w->withholds_assets = true;
    run_frames(&t, 30);
    assert_int_equal(tr_world_land(w->world).source, TR_GRID_LAND);
    assert_true(tr_world_land(w->world).elevation->is_awaited);

    w->withholds_assets = false;
    run_frames(&t, 30);
    const tr_elevation *copy = tr_world_land(w->world).elevation;
    assert_false(copy->is_awaited);
    assert_true(copy->digest == grid->digest && copy->heights[4] == grid->heights[4]);
    tr_elevation_release(grid);
    close_theatre(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_late_grid_is_awaited_and_never_grown)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
