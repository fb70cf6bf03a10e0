/* A movie is written to a film and then run again beside film players, which must show what it does. Run from the root.
 */
#include "replay/film/film_player.h"

#include "app/importer_loader.h"
#include "replay/film_writer.h"
#include "replication.h"
#include "scene/components/control.h"
#include "scene/components/material.h"
#include "script/script.h"

#include <libgen.h>

typedef struct {
    char *root, *library, *importer;
} places;

typedef struct {
    char hash[TR_HASH_TEXT_SIZE];
    tr_blob *bytes;
} kept_asset;

typedef struct {
    tr_stage *stage;
    tr_script *script;
    tr_film_writer *writer;
    TR_ARRAY(kept_asset) assets;
} take;

static void keep_asset(void *context, const uint8_t *hash, const tr_blob *cooked)
{
    kept_asset asset = {.bytes = tr_blob_create(cooked->bytes, cooked->size)};
    tr_spell_hash(hash, asset.hash);
    TR_PUSH(((take *)context)->assets, asset);
}

static const tr_blob *find_asset(void *context, const char *hash)
{
    TR_EACH (asset, ((take *)context)->assets)
        if (strcmp(asset->hash, hash) == 0)
            return asset->bytes;
    fail_msg("the film lacks the asset %s", hash);
    return NULL;
}

/* With no script, the stage is the test's own. */
static void begin_take(take *t, const places *where, const char *script)
{
    *t = (take){tr_stage_create("test"), NULL, tr_film_writer_create(keep_asset, t)};
    if (script) {
        char *path = tr_format("%s/%s", where->root, script);
        tr_script_options options = {
            .path = path, .library = where->library, .loader = tr_importer_loader(where->importer)};
        t->script = tr_script_open(t->stage, &options, &(tr_error){0});
        assert_non_null(t->script);
        tr_script_begin(t->script);
        tr_stage_start(t->stage);
        free(path);
    }
    tr_film_writer_attach(t->writer, t->stage, TR_LOCAL_USER);
    tr_film_writer_add_frame(t->writer, 0, NULL, false);
}

static void step(take *t, const tr_film_view *view)
{
    tr_stage_step(t->stage);
    tr_film_writer_add_frame(t->writer, t->stage->time, view, false);
}

static const tr_buffer *read_back(take *t, tr_film_file *film)
{
    const tr_buffer *bytes = tr_film_writer_finish(t->writer, &t->stage->window);
    tr_error err;
    if (!tr_film_file_read(film, bytes->items, bytes->count, &err))
        fail_msg("%s", err.message);
    return bytes;
}

static void end_take(take *t)
{
    tr_film_writer_destroy(t->writer);
    if (t->script)
        tr_script_close(t->script);
    tr_stage_destroy(t->stage);
    TR_EACH (asset, t->assets)
        tr_blob_release(asset->bytes);
    free(t->assets.items);
}

static void show(tr_film_player *film_player, double time)
{
    tr_error err;
    if (!tr_film_player_show(film_player, time, &err))
        fail_msg("%s", err.message);
}

static const char *what_differs(const tr_world *world, tr_node node, const tr_world *shown, tr_node copy)
{
    if (!copy || tr_node_kind(shown, copy) != tr_node_kind(world, node))
        return "existence or kind";
    const tr_pose *a = tr_node_pose(world, node), *b = tr_node_pose(shown, copy);
    /* Samples are rounded. */
    if (tr_distance(a->position, b->position) > 2e-3 || tr_distance(a->scale, b->scale) > 2e-3)
        return "place or scale";
    if (tr_quat_degrees_between(a->orientation, b->orientation) > 0.5)
        return "orientation";
    const tr_control_settings *control = tr_node_shown(world, node) ? tr_node_control(world, node) : NULL;
    if (control && (strcmp(control->value.bytes, tr_node_control(shown, copy)->value.bytes) != 0 ||
                    strcmp(control->choices.bytes, tr_node_control(shown, copy)->choices.bytes) != 0))
        return "value or choices";
    return tr_node_shown(world, node) != tr_node_shown(shown, copy) ? "being shown" : NULL;
}

/* Sounds are left out, since a copy lets short ones ring on. */
static size_t count_objects(const tr_world *world)
{
    size_t count = 0;
    TR_EACH_CHILD (whole, world, TR_WORLD)
        TR_EACH_IN_TREE (node, world, whole)
            count += tr_node_kind(world, node) != TR_SOUND;
    return count;
}

static void assert_shows(const tr_film_player *film_player, const take *t, const char *who)
{
    const tr_replica *replica = tr_film_player_replica(film_player);
    const tr_world *world = t->stage->world, *shown = tr_replica_world(replica);
    assert_true(fabs(tr_world_time(shown) - t->stage->time) < 1e-9);
    TR_EACH_CHILD (whole, world, TR_WORLD)
        TR_EACH_IN_TREE (node, world, whole) {
            uint64_t id = tr_film_writer_id(t->writer, node);
            const char *difference = what_differs(world, node, shown, tr_replica_node(replica, id));
            if (difference)
                fail_msg("%s, at %g s object %d differs in %s", who, t->stage->time, (int)id, difference);
        }
    assert_int_equal(count_objects(shown), count_objects(world));
    assert_int_equal(tr_replica_id(replica, tr_world_get_settings(shown)->camera),
                     tr_film_writer_id(t->writer, tr_world_get_settings(world)->camera));
}

static void compare_with_movie(const places *where, const char *script)
{
    enum { FRAMES = 720, FRAMES_APART = 69 };
    take first, second;
    tr_film_file film;
    print_message("%s\n", script);
    begin_take(&first, where, script);
    for (int frame = 0; frame < FRAMES; frame++)
        step(&first, NULL);
    read_back(&first, &film);
    tr_film_player *playing = tr_film_player_create(&film, find_asset, &first);
    tr_film_player *seeking = tr_film_player_create(&film, find_asset, &first);
    begin_take(&second, where, script);
    for (int frame = 0; frame < FRAMES; frame++, step(&second, NULL)) {
        show(playing, second.stage->time);
        if (frame % FRAMES_A_TICK == 0)
            assert_shows(playing, &second, "playing");
        if (frame % FRAMES_APART == 0) {
            show(seeking, film.seconds);
            show(seeking, second.stage->time);
            assert_shows(seeking, &second, "seeking back");
        }
    }
    tr_film_player_destroy(playing);
    tr_film_player_destroy(seeking);
    tr_film_file_free(&film);
    end_take(&first);
    end_take(&second);
}

static void scenes_are_shown_as_they_ran(void **state)
{
    compare_with_movie(*state, "scenes/tanks.tcl");
    compare_with_movie(*state, "scenes/airmail.tcl");
    compare_with_movie(*state, "scenes/canoe.tcl");
    compare_with_movie(*state, "tests/fixtures/moving_controls.tcl");
}

static void a_crowd_is_neither_late_nor_coarse(void **state)
{
    enum { CUBES = 8000 };
    take t;
    tr_film_file film;
    begin_take(&t, NULL, NULL);
    for (int i = 0; i < CUBES; i++)
        add_cube(t.stage->world, (tr_vec3){i * 1000.0, 0, 0}, 1);
    for (int frame = 1; frame <= 9; frame++) {
        TR_EACH_CHILD (cube, t.stage->world, TR_WORLD)
            tr_node_set_position(t.stage->world, cube, tr_add(tr_node_pose(t.stage->world, cube)->position, TR_ONES));
        tr_film_writer_add_frame(t.writer, t.stage->time, NULL, false);
        step(&t, NULL);
    }
    read_back(&t, &film);
    tr_film_player *film_player = tr_film_player_create(&film, find_asset, &t);
    show(film_player, film.seconds);
    assert_shows(film_player, &t, "in a crowd");
    tr_film_player_destroy(film_player);
    tr_film_file_free(&film);
    end_take(&t);
}

static double eye_at(tr_film_player *film_player, double time)
{
    tr_film_view view;
    show(film_player, time);
    return tr_film_player_view(film_player, &view) ? view.eye.x : -1;
}

static void a_view_interpolations_between_rounds_but_not_across_a_cut(void **state)
{
    take t;
    tr_film_file film;
    begin_take(&t, NULL, NULL);
    for (int frame = 1; frame <= 9; frame++)
        step(&t, &(tr_film_view){{frame, 0, 0}, {0, 0, 0, 1}, 60, 1, 100, .is_cut = frame == 7});
    read_back(&t, &film);
    tr_film_player *film_player = tr_film_player_create(&film, find_asset, &t);
    assert_float_equal(eye_at(film_player, 0), -1, 0);
    assert_float_equal(eye_at(film_player, 0.075), 4.5, 1e-6);
    assert_float_equal(eye_at(film_player, 0.125), 9, 1e-6);
    tr_film_player_destroy(film_player);
    tr_film_file_free(&film);
    end_take(&t);
}

static void a_view_keeps_its_height_and_its_lens(void **state)
{
    take t;
    tr_film_file film;
    begin_take(&t, NULL, NULL);
    for (int frame = 1; frame <= 9; frame++)
        step(&t,
             &(tr_film_view){TR_ZERO, {0, 0, 0, 1}, 60, 1, 100, .height = frame, .focus = 2 * frame, .aperture = 2.8});
    read_back(&t, &film);
    tr_film_player *film_player = tr_film_player_create(&film, find_asset, &t);
    tr_film_view view;
    show(film_player, 0.075);
    assert_true(tr_film_player_view(film_player, &view));
    assert_float_equal(view.height, 4.5, 1e-6);
    assert_float_equal(view.focus, 9, 1e-6);
    assert_float_equal(view.aperture, 2.8, 1e-6);
    tr_film_player_destroy(film_player);
    tr_film_file_free(&film);
    end_take(&t);
}

static void keys_come_every_five_seconds(void **state)
{
    take t;
    tr_film_file film;
    begin_take(&t, NULL, NULL);
    while (t.stage->frame < 660)
        step(&t, NULL);
    read_back(&t, &film);
    assert_int_equal(film.ticks.count, 221);
    for (size_t i = 0; i < film.ticks.count; i++)
        assert_int_equal(tr_reader_left(&film.ticks.items[i].key) > 0, i % 100 == 0);
    tr_film_file_free(&film);
    end_take(&t);
}

static void a_cut_or_newer_reel_is_refused(void **state)
{
    take t;
    tr_film_file film;
    tr_error err;
    begin_take(&t, NULL, NULL);
    const tr_buffer *bytes = read_back(&t, &film);
    tr_film_file_free(&film);
    for (size_t size = 0; size < bytes->count; size++) {
        assert_false(tr_film_file_read(&film, bytes->items, size, &err));
        tr_film_file_free(&film);
    }
    assert_string_equal(err.message, "it is cut short");
    bytes->items[strlen(TR_FILM_MAGIC)]++;
    assert_false(tr_film_file_read(&film, bytes->items, bytes->count, &err));
    assert_non_null(strstr(err.message, "another version"));
    end_take(&t);
}

int main(int count, char **arguments)
{
    char *root = realpath(".", NULL);
    places where = {root, tr_format("%s/lib", root), tr_format("%s/../../troupe-import", dirname(arguments[0]))};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(scenes_are_shown_as_they_ran, &where),
        cmocka_unit_test(a_crowd_is_neither_late_nor_coarse),
        cmocka_unit_test(a_view_interpolations_between_rounds_but_not_across_a_cut),
        cmocka_unit_test(a_view_keeps_its_height_and_its_lens),
        cmocka_unit_test(keys_come_every_five_seconds),
        cmocka_unit_test(a_cut_or_newer_reel_is_refused),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    free(where.root);
    free(where.library);
    free(where.importer);
    return failed;
}
