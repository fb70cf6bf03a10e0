/* Lines on a replica, whose objects it may have, lack or lose. */
#include "replication.h"
#include "scene/components/line.h"

enum { SIGHT = 100, FRAMES_TO_SETTLE = 60 };

static void expect_end_at(theatre *t, const watcher *w, tr_node line, tr_vec3 wanted)
{
    run_frames(t, FRAMES_TO_SETTLE);
    const tr_line *copy = tr_node_line(w->world, copy_of(t, w, line));
    assert_true(tr_distance(tr_line_point_in_world(w->world, &TR_IDENTITY, &copy->points.items[1]), wanted) < 1e-6);
}

static void a_line_follows_an_object_in_sight_out_of_sight_and_deleted(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_vec3 near = {1, 2, 3}, far = {5000, 0, 0}, further = {6000, 7, 0};
    tr_node line = tr_node_create(t.world, TR_LINE, NULL, &(tr_error){0}), cube = add_cube(t.world, far, 1);
    tr_line_set_points(t.world, line, (tr_line_points){(tr_line_point[]){{TR_ZERO}, {.object = cube}}, 2});
    expect_end_at(&t, w, line, far);
    assert_false(copy_of(&t, w, cube));

    tr_node_set_position(t.world, cube, further);
    expect_end_at(&t, w, line, further);

    tr_node_set_position(t.world, cube, near);
    expect_end_at(&t, w, line, near);
    assert_true(copy_of(&t, w, cube));
    assert_true(tr_node_line(w->world, copy_of(&t, w, line))->points.items[1].object == copy_of(&t, w, cube));

    tr_node_delete(t.world, cube);
    expect_end_at(&t, w, line, near);
    close_theatre(&t);
}

static void a_morph_travels_as_its_two_ends(void **state)
{
    enum { COUNT = 400, BYTES_A_POINT = 25 };
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node line = tr_node_create(t.world, TR_LINE, NULL, &(tr_error){0});
    tr_line_set_points(t.world, line, (tr_line_points){(tr_line_point[]){{TR_ZERO}, {{4, 0, 0}}}, 2});
    run_frames(&t, FRAMES_TO_SETTLE);
    tr_line_point raised[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        raised[i].position = (tr_vec3){i / 100.0, 2, 0};
    size_t before = w->bytes;
    start_motion(&t, line, tween_of(TR_PROP_POINTS, (tr_value){.points = {raised, COUNT}}), 2, 1);
    run_frames(&t, 60);
    watcher *late = add_watcher(&t, 2, SIGHT);
    run_frames(&t, 30);
    TR_EACH (each, t.watchers) {
        const tr_line *copy = tr_node_line((*each)->world, copy_of(&t, *each, line));
        assert_int_equal(copy->points.count, COUNT);
        assert_float_equal(copy->points.items[COUNT / 2].position.y, 1.4, 0.15);
    }
    run_frames(&t, 2 * FRAMES_TO_SETTLE);
    assert_copied(&t, w, 0);
    assert_copied(&t, late, 0);
    assert_true(w->bytes - before < (size_t)2 * COUNT * BYTES_A_POINT);
    close_theatre(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_line_follows_an_object_in_sight_out_of_sight_and_deleted),
                                       cmocka_unit_test(a_morph_travels_as_its_two_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
