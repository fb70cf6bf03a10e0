/* Plots' samples and formulas' outlines on a replica: what arrives, when, and what it costs. */
#include "../replication.h"

#include "net/protocol/plot.h"
#include "scene/plots/formula.h"
#include "scene/plots/plot.h"

enum { SIGHT = 100, A_SECOND = 60, SIDE = 64 };

static tr_node add_plot(tr_world *world)
{
    tr_node axes = tr_node_create(world, TR_AXES, NULL, &(tr_error){0});
    for (tr_property_id id = TR_PROP_X_RANGE; id <= TR_PROP_Z_RANGE; id++)
        tr_node_set(world, axes, id, (tr_value){.vector = {-3.3, 3.3, 0}}, &(tr_error){0});
    return tr_plot_create(world, axes, &(tr_error){0});
}

static double *values_of(const tr_samples *samples, tr_column_id id)
{
    return tr_samples_column(samples, id)->values;
}

static tr_samples *make_surface(double height)
{
    tr_samples *samples = tr_samples_create(TR_SURFACE_SAMPLES, TR_COLUMNS_XYZ, (size_t)SIDE * SIDE);
    samples->across = SIDE;
    for (int row = 0; row < SIDE; row++)
        for (int i = 0; i < SIDE; i++) {
            double x = 3.3 * (2.0 * i / (SIDE - 1) - 1), y = 3.3 * (2.0 * row / (SIDE - 1) - 1);
            values_of(samples, TR_COLUMN_X)[row * SIDE + i] = x;
            values_of(samples, TR_COLUMN_Y)[row * SIDE + i] = y;
            values_of(samples, TR_COLUMN_Z)[row * SIDE + i] = x * x + y * y < 0.2 ? NAN : height * sin(x) * cos(y);
        }
    tr_samples_finish(samples);
    return samples;
}

/* Its x are short decimals, and its y need all their bits. */
static tr_samples *make_points(size_t count)
{
    tr_samples *samples = tr_samples_create(TR_POINT_SAMPLES, TR_COLUMNS_XY, count);
    for (size_t i = 0; i < count; i++) {
        values_of(samples, TR_COLUMN_X)[i] = (double)(tr_hash_number(i) % 20001) / 100;
        values_of(samples, TR_COLUMN_Y)[i] = i % 100 == 7 ? NAN : 1e-9 * sin((double)i);
    }
    tr_samples_finish(samples);
    return samples;
}

static void give(const theatre *t, tr_node plot, tr_samples *start, tr_samples *samples)
{
    tr_plot_set_samples(t->world, plot, start, samples);
    tr_samples_release(start);
    tr_samples_release(samples);
}

static void append(const theatre *t, tr_node plot, double x, double y)
{
    give(t, plot, NULL, tr_samples_append(tr_node_plot(t->world, plot)->samples, (double[TR_COLUMN_COUNT]){x, y}));
}

static void begin_blend(const theatre *t, tr_node node, double seconds)
{
    tr_node_set(t->world, node, TR_PROP_BLEND, (tr_value){.number = 0}, &(tr_error){0});
    start_motion(t, node, tween_of(TR_PROP_BLEND, (tr_value){.number = 1}), seconds, 1);
}

static const tr_samples *shown_to(const theatre *t, const watcher *w, tr_node plot)
{
    tr_node copy = copy_of(t, w, plot);
    return copy ? tr_plot_shown(w->world, copy) : NULL;
}

static void assert_near(const tr_samples *copy, const tr_samples *samples, double tolerance)
{
    assert_true(tr_samples_match(copy, samples));
    for (tr_column_id id = 0; id < TR_COLUMN_COUNT; id++)
        for (size_t row = 0; row < samples->count; row++) {
            double a = tr_sample_value(samples, id, row), b = tr_sample_value(copy, id, row);
            if (isnan(a) ? !isnan(b) : !(fabs(a - b) <= tolerance))
                fail_msg("column %d, row %zu is %.17g, not %.17g", id, row, b, a);
        }
}

static void a_surface_keeps_its_gaps_and_its_edges(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node plot = add_plot(t.world);
    give(&t, plot, NULL, make_surface(1));
    run_frames(&t, 20);
    const tr_samples *copy = shown_to(&t, w, plot), *samples = tr_plot_shown(t.world, plot);
    assert_near(copy, samples, 6.6 / 65536);
    assert_memory_equal(copy->ranges, samples->ranges, 3 * sizeof(tr_interval));
    assert_in_range(w->bytes, 1, 10000);
    give(&t, plot, NULL, NULL);
    run_frames(&t, 20);
    assert_null(shown_to(&t, w, plot));
    close_theatre(&t);
}

static void a_pole_does_not_coarsen_the_rest_of_a_curve(void **state)
{
    static const double POLES[] = {1e6, 1e300};
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node plot = add_plot(t.world);
    for (size_t pole = 0; pole < TR_COUNT(POLES); pole++) {
        tr_samples *curve = tr_samples_create(TR_CURVE_SAMPLES, TR_COLUMNS_XY, 100);
        for (int i = 0; i < 100; i++)
            values_of(curve, TR_COLUMN_Y)[i] = i == 50 ? POLES[pole] : 1.0 / (i - 50);
        tr_samples_finish(curve);
        curve->extent[TR_COLUMN_Y] = (tr_interval){-1, 1};
        give(&t, plot, NULL, curve);
        run_frames(&t, 20);
        assert_near(shown_to(&t, w, plot), tr_plot_shown(t.world, plot), 6.6 / 65536);
        assert_true(shown_to(&t, w, plot)->extent[TR_COLUMN_Y].max == 1);
    }
    close_theatre(&t);
}

/* The height of the surface whose samples those are. */
static double height_of(const tr_samples *samples)
{
    tr_vec3 place = tr_sample_place(samples, SIDE / 4);
    return place.z / (sin(place.x) * cos(place.y));
}

static void morphs_travel_as_their_ends_and_never_jump(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT), *late = NULL;
    tr_node plot = add_plot(t.world);
    give(&t, plot, NULL, make_surface(0));
    run_frames(&t, 31);
    w->bytes = 0;
    double before = 0;
    for (int frame = 0; frame < 3 * A_SECOND; frame++) {
        if (frame == 0 || frame == A_SECOND) {
            give(&t, plot, make_surface(frame ? 1 : 0), make_surface(frame ? 2 : 1));
            begin_blend(&t, plot, 1);
        }
        if (frame == 15)
            late = add_watcher(&t, 2, SIGHT);
        run_frames(&t, 1);
        double height = height_of(shown_to(&t, w, plot));
        assert_true(height > before - 1e-3 && height < before + 0.1);
        if (frame == 35)
            assert_true(fabs(height - 0.52) < 0.08 && fabs(height_of(shown_to(&t, late, plot)) - height) < 0.05);
        before = height;
    }
    assert_true(fabs(before - 2) < 1e-3);
    assert_null(tr_node_plot(w->world, copy_of(&t, w, plot))->start);
    assert_in_range(w->bytes, 1, 40000);
    close_theatre(&t);
}

static void a_point_travels_alone_and_exactly(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node plot = add_plot(t.world);
    give(&t, plot, NULL, make_points(5000));
    run_frames(&t, A_SECOND);
    w->bytes = 0;
    run_frames(&t, 30);
    size_t idle = w->bytes;
    w->bytes = 0;
    append(&t, plot, 1.0 / 3, 1e12);
    run_frames(&t, 30);
    assert_in_range(w->bytes - idle, 1, 32);
    assert_near(shown_to(&t, w, plot), tr_plot_shown(t.world, plot), 0);
    assert_true(shown_to(&t, w, plot)->extent[TR_COLUMN_Y].max == 1e12);
    close_theatre(&t);
}

static void a_surface_that_keeps_changing_is_rationed_and_ends_right(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node plots[] = {add_plot(t.world), add_plot(t.world), add_plot(t.world)};
    int updates[TR_COUNT(plots)] = {0};
    uint64_t digests[TR_COUNT(plots)] = {0};
    for (int frame = 0; frame < 2 * A_SECOND; frame++) {
        if (frame == A_SECOND)
            w->bytes = 0;
        for (size_t i = 0; i < TR_COUNT(plots); i++) {
            const tr_samples *copy = frame >= A_SECOND ? shown_to(&t, w, plots[i]) : NULL;
            updates[i] += copy && copy->digest != digests[i];
            digests[i] = copy ? copy->digest : 0;
            if (frame % FRAMES_A_TICK == 0)
                give(&t, plots[i], NULL, make_surface(1 + frame / 100.0 + (double)i / 7));
        }
        run_frames(&t, 1);
    }
    assert_in_range(w->bytes, 1, 135000);
    run_frames(&t, 30);
    for (size_t i = 0; i < TR_COUNT(plots); i++) {
        assert_in_range(updates[i], 5, 20);
        assert_near(shown_to(&t, w, plots[i]), tr_plot_shown(t.world, plots[i]), 1e-4);
    }
    close_theatre(&t);
}

static void a_large_plot_comes_in_parts_while_it_grows_and_the_world_goes_on(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node large = add_plot(t.world), small = add_plot(t.world);
    run_frames(&t, 30);
    give(&t, large, NULL, make_points(120000));
    give(&t, small, NULL, make_points(3));
    tr_node cube = add_cube(t.world, TR_ZERO, 1);
    for (int frame = 0; frame < A_SECOND; frame++) {
        append(&t, large, frame, 2);
        run_frames(&t, 1);
        if (frame == 15)
            assert_true(copy_of(&t, w, cube) && shown_to(&t, w, small) && !shown_to(&t, w, large));
    }
    assert_non_null(shown_to(&t, w, large));
    run_frames(&t, 15);
    assert_near(shown_to(&t, w, large), tr_plot_shown(t.world, large), 0);
    assert_in_range(w->largest, 1, 128 << 10);
    close_theatre(&t);
}

static void rows_that_pack_well_are_still_spread_over_ticks_for_all_viewers(void **state)
{
    theatre t = open_theatre();
    watcher *first = add_watcher(&t, 1, SIGHT), *second = add_watcher(&t, 2, SIGHT);
    tr_node plot = add_plot(t.world);
    run_frames(&t, 30);
    tr_samples *zeros = tr_samples_create(TR_POINT_SAMPLES, TR_COLUMNS_XY, 400000);
    tr_samples_finish(zeros);
    give(&t, plot, NULL, zeros);
    run_frames(&t, 15);
    assert_null(shown_to(&t, first, plot));
    run_frames(&t, 15);
    assert_true(shown_to(&t, first, plot) && shown_to(&t, second, plot));
    close_theatre(&t);
}

static void a_plot_that_is_deleted_half_sent_or_comes_back_into_sight(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node doomed = add_plot(t.world), plot = add_plot(t.world);
    tr_samples *points = tr_samples_create(TR_POINT_SAMPLES, TR_COLUMNS_XY, 2);
    tr_samples_column(points, TR_COLUMN_Y)->name = tr_copy_text("größe");
    TR_PUSH(tr_samples_column(points, TR_COLUMN_X)->categories, tr_copy_text("pears"));
    tr_samples_finish(points);
    give(&t, plot, NULL, points);
    give(&t, doomed, NULL, make_points(50000));
    run_frames(&t, 6);
    tr_node_delete(t.world, doomed);
    w->viewpoint.eye.x = 1000;
    run_frames(&t, 20);
    assert_false(copy_of(&t, w, plot));
    w->viewpoint.eye.x = 0;
    run_frames(&t, 20);
    append(&t, plot, 5, 1); /* there is no such category */
    run_frames(&t, 20);
    const tr_samples *copy = shown_to(&t, w, plot);
    assert_string_equal(tr_samples_column(copy, TR_COLUMN_Y)->name, "größe");
    assert_string_equal(tr_samples_column(copy, TR_COLUMN_X)->categories.items[0], "pears");
    assert_true(copy->count == 3 && isnan(tr_sample_value(copy, TR_COLUMN_X, 2)));
    close_theatre(&t);
}

static void every_block_that_is_cut_short_or_too_long_is_refused(void **state)
{
    tr_samples *samples = make_points(40), *copy = make_points(40);
    tr_buffer block = {0};
    tr_put_sample_block(&block, samples, 0, 40, NULL);
    for (size_t size = 0; size < block.count; size++)
        assert_false(tr_get_sample_block(tr_reader_of(block.items, size), copy, 0));
    assert_false(tr_get_sample_block(tr_reader_of(block.items, block.count), copy, 1));
    assert_true(tr_get_sample_block(tr_reader_of(block.items, block.count), copy, 0));
    free(block.items);
    tr_samples_release(samples);
    tr_samples_release(copy);
}

/* An outline is known here by its width. */
static void typeset(const theatre *t, tr_node formula, float width, bool morphs)
{
    tr_outline *outline = tr_outline_create();
    outline->width = width;
    (morphs ? tr_formula_begin_morph : tr_formula_show)(t->world, formula, outline);
    tr_outline_release(outline);
}

static int width_in(const theatre *t, const watcher *w, tr_node formula, int slot)
{
    const tr_outline *outline = tr_node_outlines(w->world, copy_of(t, w, formula)).slots[slot];
    return outline ? (int)outline->width : 0;
}

static void a_hidden_formula_is_withheld_and_a_morph_has_both_ends(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node formula = tr_node_create(t.world, TR_FORMULA, NULL, &(tr_error){0});
    tr_node_set(t.world, formula, TR_PROP_VISIBLE, (tr_value){.flag = false}, &(tr_error){0});
    typeset(&t, formula, 3, false);
    run_frames(&t, 20);
    assert_int_equal(width_in(&t, w, formula, 0), 0);
    tr_node_set(t.world, formula, TR_PROP_VISIBLE, (tr_value){.flag = true}, &(tr_error){0});
    run_frames(&t, 20);
    assert_int_equal(width_in(&t, w, formula, 0), 3);
    typeset(&t, formula, 4, true);
    begin_blend(&t, formula, 1);
    run_frames(&t, 35);
    assert_int_equal(width_in(&t, w, formula, 0), 4);
    assert_int_equal(width_in(&t, w, formula, 1), 3);
    assert_true(fabs(tr_node_formula(w->world, copy_of(&t, w, formula))->blend - 0.5) < 0.1);
    close_theatre(&t);
}

static void a_formula_is_withheld_until_it_is_written_on_and_what_it_was_until_it_goes_back(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node formula = tr_node_create(t.world, TR_FORMULA, NULL, &(tr_error){0});
    tr_node_set(t.world, formula, TR_PROP_DRAWN, (tr_value){.number = 0}, &(tr_error){0});
    typeset(&t, formula, 3, false);
    typeset(&t, formula, 4, true);
    begin_blend(&t, formula, 0.2);
    run_frames(&t, 30);
    assert_int_equal(width_in(&t, w, formula, 0), 0);
    start_motion(&t, formula, tween_of(TR_PROP_DRAWN, (tr_value){.number = 1}), 1, 1);
    run_frames(&t, 12);
    assert_int_equal(width_in(&t, w, formula, 0), 4);
    assert_int_equal(width_in(&t, w, formula, 1), 0);
    begin_blend(&t, formula, 1);
    run_frames(&t, 12);
    assert_int_equal(width_in(&t, w, formula, 1), 3);
    close_theatre(&t);
}

static void a_formula_that_changes_faster_than_assets_come_still_changes(void **state)
{
    theatre t = open_theatre();
    watcher *w = add_watcher(&t, 1, SIGHT);
    tr_node formula = tr_node_create(t.world, TR_FORMULA, NULL, &(tr_error){0});
    for (int frame = 1; frame <= A_SECOND; frame++) {
        typeset(&t, formula, (float)frame, false);
        w->withholds_assets = frame % 12;
        assert_in_range(w->wanted.count, 0, 1);
        run_frames(&t, 1);
    }
    assert_in_range(width_in(&t, w, formula, 0), 30, A_SECOND);
    run_frames(&t, 20);
    assert_int_equal(width_in(&t, w, formula, 0), A_SECOND);
    close_theatre(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_keeps_its_gaps_and_its_edges),
        cmocka_unit_test(a_pole_does_not_coarsen_the_rest_of_a_curve),
        cmocka_unit_test(morphs_travel_as_their_ends_and_never_jump),
        cmocka_unit_test(a_point_travels_alone_and_exactly),
        cmocka_unit_test(a_surface_that_keeps_changing_is_rationed_and_ends_right),
        cmocka_unit_test(a_large_plot_comes_in_parts_while_it_grows_and_the_world_goes_on),
        cmocka_unit_test(rows_that_pack_well_are_still_spread_over_ticks_for_all_viewers),
        cmocka_unit_test(a_plot_that_is_deleted_half_sent_or_comes_back_into_sight),
        cmocka_unit_test(every_block_that_is_cut_short_or_too_long_is_refused),
        cmocka_unit_test(a_hidden_formula_is_withheld_and_a_morph_has_both_ends),
        cmocka_unit_test(a_formula_is_withheld_until_it_is_written_on_and_what_it_was_until_it_goes_back),
        cmocka_unit_test(a_formula_that_changes_faster_than_assets_come_still_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
