/* The index of earthworks, and their way from a world to its copies. */
#include "scene/outdoors/earthworks.h"
#include "net/protocol/earthwork.h"
#include "net/protocol/state.h"
#include "replication.h"

static tr_earthwork random_work(uint64_t *seed, uint64_t id, double spread)
{
    tr_earthwork work = {id, (tr_earthwork_kind)random_below(seed, 3)};
    work.x = random_between(seed, -spread, spread);
    work.z = random_between(seed, -spread, spread);
    work.radius = random_between(seed, 0.1, id % 50 ? 8 : 200);
    work.amount = random_between(seed, -3, 3);
    return work;
}

static void the_index_finds_what_a_scan_would(void **state)
{
    enum { COUNT = 3000 };
    uint64_t seed = 1;
    tr_earthworks *index = tr_earthworks_create();
    tr_earthwork works[COUNT] = {0};
    for (int step = 0; step < 4 * COUNT; step++) {
        size_t i = random_below(&seed, COUNT);
        works[i] = step % 3 ? random_work(&seed, i + 1, 500) : (tr_earthwork){0};
        if (works[i].id)
            tr_earthworks_add(index, &works[i]);
        else
            tr_earthworks_remove(index, i + 1);
    }
    for (int trial = 0; trial < 200; trial++) {
        tr_earthwork at = random_work(&seed, 1, 500);
        tr_earthwork_list found = {0};
        size_t matched = 0;
        tr_earthworks_find(index, (tr_map_rect){at.x - trial, at.z - trial, at.x + trial, at.z + trial}, &found);
        for (const tr_earthwork *work = works; work < works + COUNT; work++)
            if (work->id && tr_max(fabs(work->x - at.x), fabs(work->z - at.z)) <= work->radius + trial)
                assert_true(matched < found.count && found.items[matched++].id == work->id);
        assert_int_equal(matched, found.count);
        free(found.items);
    }
    for (uint64_t id = 1; id <= COUNT; id++)
        tr_earthworks_remove(index, id);
    assert_int_equal(tr_earthworks_version(index), 0);
    tr_earthworks_destroy(index);
}

static void a_lattice_has_the_same_bits_as_its_points(void **state)
{
    enum { COLUMNS = 33, ROWS = 20 };
    uint64_t seed = 2;
    tr_earthwork_list works = {0};
    double heights[ROWS][COLUMNS] = {0};
    for (uint64_t id = 1; id <= 300; id++)
        TR_PUSH(works, random_work(&seed, id, 50));
    tr_earthworks_shape_lattice(&works, -32, -20, 2, COLUMNS, ROWS, heights[0]);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            assert_true(heights[row][column] == tr_earthworks_shape(&works, 2 * column - 32, 2 * row - 20, 0));
    free(works.items);
}

static bool is_alike(const theatre *t, const watcher *w)
{
    return tr_earthworks_version(tr_world_earthworks(w->world)) == tr_earthworks_version(tr_world_earthworks(t->world));
}

static size_t count_near(const tr_world *world)
{
    tr_earthwork_list found = {0};
    tr_earthworks_find(tr_world_earthworks(world), (tr_map_rect){-400, -400, 400, 400}, &found);
    free(found.items);
    return found.count;
}

static void a_late_joiner_has_the_near_ones_on_arriving_and_then_all(void **state)
{
    enum { COUNT = 30000 };
    uint64_t seed = 3;
    theatre t = open_theatre();
    for (uint64_t id = 1; id <= COUNT; id++) {
        tr_earthwork work = random_work(&seed, id, id % 2 ? 400 : 20000);
        tr_world_set_earthwork(t.world, id, &work);
    }
    watcher *w = add_watcher(&t, 2, 600);
    for (int frame = 0; frame < 100 && !tr_replica_has_arrived(w->replica); frame++)
        run_frames(&t, 1);
    assert_true(tr_replica_has_arrived(w->replica));
    assert_int_equal(count_near(w->world), count_near(t.world));
    assert_false(is_alike(&t, w));
    for (uint64_t id = 1; id <= COUNT; id += 7)
        tr_world_set_earthwork(t.world, id, NULL);
    run_frames(&t, 300);
    assert_true(is_alike(&t, w));
    assert_true(w->largest < 257 << 10);
    close_theatre(&t);
}

static void what_is_unsaved_is_held_back(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 2, 100);
    run_frames(&t, 12);
    uint64_t id = w->viewpoint.first_unsaved_earthwork = TR_FIRST_STORED_EARTHWORK;
    tr_world_set_earthwork(t.world, id, &(tr_earthwork){id, TR_FELLING, .radius = 1});
    run_frames(&t, 30);
    assert_false(is_alike(&t, w));
    w->viewpoint.first_unsaved_earthwork = 0;
    run_frames(&t, 30);
    assert_true(is_alike(&t, w));
    close_theatre(&t);
}

static void one_who_falls_far_behind_starts_again(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 2, 100);
    tr_world_set_earthwork(t.world, 1, &(tr_earthwork){1, TR_FELLING, .radius = 1});
    run_frames(&t, 12);
    for (uint64_t id = 2; id < TR_MOST_EARTHWORKS + 9; id++) {
        tr_world_set_earthwork(t.world, id - 1, NULL);
        tr_world_set_earthwork(t.world, id, &(tr_earthwork){id, TR_FELLING, .radius = 1});
    }
    run_frames(&t, 30);
    assert_true(is_alike(&t, w));
    assert_true(w->largest < 1000);
    close_theatre(&t);
}

static void a_copy_skips_nonsense_and_bounds_a_pile(void **state)
{
    tr_replica *replica = tr_replica_create(NULL, NULL);
    tr_buffer message = {0};
    tr_error err;
    tr_put_clock(&message, (tr_moment){1, 0}, true);
    size_t mark = tr_section_begin(&message, TR_SECTION_EARTHWORKS);
    tr_put_earthwork(&message, 1, &(tr_earthwork){.x = 99, .radius = 1e9});
    tr_put_earthwork(&message, 2, &(tr_earthwork){.x = 99, .radius = 1, .amount = NAN});
    tr_put_earthwork(&message, 3, &(tr_earthwork){.kind = 9, .x = 99, .radius = 1});
    for (uint64_t id = 4; id < 1000; id++)
        tr_put_earthwork(&message, id, &(tr_earthwork){.radius = 1});
    tr_section_end(&message, mark);
    assert_true(tr_replica_receive(replica, message.items, message.count, 1, &err));
    assert_int_equal(tr_earthworks_count(tr_world_earthworks(tr_replica_world(replica)), false), 400);
    free(message.items);
    tr_replica_destroy(replica);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_what_a_scan_would),
        cmocka_unit_test(a_lattice_has_the_same_bits_as_its_points),
        cmocka_unit_test(a_late_joiner_has_the_near_ones_on_arriving_and_then_all),
        cmocka_unit_test(what_is_unsaved_is_held_back),
        cmocka_unit_test(one_who_falls_far_behind_starts_again),
        cmocka_unit_test(a_copy_skips_nonsense_and_bounds_a_pile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
