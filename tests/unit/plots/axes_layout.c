/* The ticks of axes, and where their labels go as the camera turns. */
#include "../render/fixture.h"

#include "render/plots/axes_layout.h"
#include "render/screen/arranging.h"
#include "scene/components/name.h"

/* The labels of a range, and then its note. */
static void expect_ticks(tr_range range, double intervals, const char *expected)
{
    tr_ticks ticks = tr_ticks_of(range, intervals);
    tr_buffer all = {0};
    char text[TR_TICK_TEXT_BYTES];
    for (int i = 0; i < ticks.count; i++) {
        tr_tick_text(&ticks, i, text);
        tr_buffer_print(&all, "%s ", text);
    }
    tr_ticks_note(&ticks, text);
    tr_buffer_print(&all, "[%s]", text);
    assert_string_equal(all.items, expected);
    free(all.items);
}

static void ticks_are_round_and_short(void **state)
{
    expect_ticks((tr_range){-3, 3, 1}, 2, "−3 −2 −1 0 1 2 3 []");
    expect_ticks((tr_range){0, 0.3}, 3, "0 0.1 0.2 0.3 []");
    expect_ticks((tr_range){0, 1, 0.25}, 5, "0 0.25 0.50 0.75 1.00 []");
    expect_ticks((tr_range){1947, 2024}, 4, "1960 1980 2000 2020 []");
    expect_ticks((tr_range){0.9, 3.9}, 2, "1 2 3 []");
    expect_ticks((tr_range){0, 1e-9}, 2, "0 0.5 1.0 [×10⁻⁹]");
    expect_ticks((tr_range){-1e12, 1e12}, 2, "−1 0 1 [×10¹²]");
    expect_ticks((tr_range){0, 4e5}, 2, "0 200 400 [×10³]");
    expect_ticks((tr_range){1e12 - 2, 1e12 + 2}, 2, "−2 0 2 [+1×10¹²]");
    expect_ticks((tr_range){1, 1 + 2e-9}, 2, "0 1 2 [×10⁻⁹ +1]");
    expect_ticks((tr_range){-3.1416, 6.2832, 1.5708}, 2, "−π −π/2 0 π/2 π 3π/2 2π []");
}

static void any_range_has_a_few_ticks_that_differ(void **state)
{
    static const double middles[] = {0, 1e-9, -0.3, 7, 2024, -1e12, 3e99}, steps[] = {0, 1e-100, 1};
    for (size_t m = 0; m < TR_COUNT(middles); m++)
        for (int power = -120; power < 100; power++) {
            double half = 1.7 * pow(10, power);
            tr_range range = tr_range_around(middles[m] - half, middles[m] + half);
            for (size_t s = 0; s < TR_COUNT(steps); s++) {
                range.step = steps[s];
                tr_ticks ticks = tr_ticks_of(range, 10);
                assert_in_range(ticks.count, range.step ? 0 : 2, range.step ? TR_MAX_TICKS + 1 : 12);
                char text[TR_TICK_TEXT_BYTES], before[TR_TICK_TEXT_BYTES] = "";
                for (int i = 0; i < ticks.count; i++) {
                    tr_tick_text(&ticks, i, text);
                    assert_string_not_equal(text, before);
                    assert_in_range(strlen(text), 1, 12);
                    memcpy(before, text, sizeof text);
                }
            }
        }
}

/* Of the object named `axes`, in a picture of that size. The caller frees it. */
static tr_axes_layout lay_out_around(studio *s, int width, int height, const tr_rectangle *obstacle)
{
    const tr_world *world = s->play.stage->world;
    tr_panel panel = tr_renderer_panel(s->renderer);
    tr_screen_layout *screen = &panel.screen->layout;
    tr_screen_lay_out(&(tr_screen_job){world, 0, &panel.screen->viewer, panel.text_cache, width, height, {0}, screen});
    tr_view view = tr_view_of(world);
    tr_region frustum = tr_view_frustum(&view, (double)width / height);
    tr_quad_batch batch = {world, &view, &frustum, .layout = screen, .world_rows = height, panel.text_cache};
    batch.slope = tr_view_slope(&view);
    tr_axes_canvas canvas;
    tr_axes_layout layout = {0};
    assert_true(tr_axes_canvas_of(&batch, tr_find_path(world, "axes", NULL), &canvas));
    if (obstacle)
        TR_PUSH(layout.obstacles, *obstacle);
    tr_axes_lay_out(&canvas, &layout);
    return layout;
}

static tr_axes_layout lay_out(studio *s, int width, int height)
{
    return lay_out_around(s, width, height, NULL);
}

static int count_shown(const tr_axes_layout *layout, const char *start)
{
    int count = 0;
    TR_EACH (label, layout->labels)
        count += label->opacity > 0.8 && strncmp(label->text, start, strlen(start)) == 0;
    return count;
}

static void expect_apart_and_in_picture(const tr_axes_layout *layout, double aspect, const char *view)
{
    TR_EACH (a, layout->labels) {
        if (fabs(a->middle.x) + a->size.width / 2 > 5 * aspect || fabs(a->middle.y) + a->size.height / 2 > 5)
            fail_msg("\"%s\" leaves the picture after %s", a->text, view);
        for (const tr_axes_label *b = layout->labels.items; b < a; b++)
            if (fabs(a->middle.x - b->middle.x) < (a->size.width + b->size.width) / 2 &&
                fabs(a->middle.y - b->middle.y) < (a->size.height + b->size.height) / 2)
                fail_msg("\"%s\" overlaps \"%s\" after %s", a->text, b->text, view);
    }
}

static void turn_camera_round(studio *s)
{
    static const double elevations[] = {-25, 0, 10, 30, 55, 89};
    give(s, "CreateAxes -name axes -x {1000 1900 100} -y {-3 -1 0.25} -z {0 0.5} -box {6 5 3} "
            "-titles {Year Temperature Height}");
    for (size_t i = 0; i < TR_COUNT(elevations); i++)
        for (int degrees = 0; degrees < 360; degrees += 3) {
            double turn = tr_radians(degrees);
            char *view =
                tr_format("FrameObjects axes -from {%f %f %f}", sin(turn), tan(tr_radians(elevations[i])), cos(turn));
            give(s, view);
            tr_axes_layout layout = lay_out(s, 1280, 720);
            expect_apart_and_in_picture(&layout, 16.0 / 9, view);
            /* Dropping every label would also keep them apart. */
            if (elevations[i] == 30 && !(count_shown(&layout, "1") >= 2 && count_shown(&layout, "−") >= 2 &&
                                         count_shown(&layout, "0") >= 2 && count_shown(&layout, "Year") &&
                                         count_shown(&layout, "Temperature") && count_shown(&layout, "Height")))
                fail_msg("an axis lacks its numbers or its title after %s", view);
            tr_axes_layout_free(&layout);
            free(view);
        }
}

static void labels_never_overlap_as_the_camera_turns(void **state)
{
    turn_camera_round(*state);
}

static void labels_never_overlap_as_an_orthographic_camera_turns(void **state)
{
    give(*state, "SetObject camera -projection ortho");
    turn_camera_round(*state);
}

static void a_contained_stage_is_framed_alike_on_a_narrow_screen(void **state)
{
    studio *s = *state;
    give(s, "SetStage -fit contain; CreateAxes -name axes; FrameObjects axes");
    double wide = tr_view_of(s->play.stage->world).eye.z;
    s->play.stage->window.width = 390;
    give(s, "FrameObjects axes");
    assert_float_equal(tr_view_of(s->play.stage->world).eye.z, wide, 1e-6);
}

static void labels_never_overlap_as_axes_on_the_screen_turn(void **state)
{
    studio *s = *state;
    give(s, "CreateAxes -name axes -anchor topright -x {-100 100} -y {0 1} -z {0 5} -titles {a b c}");
    for (int degrees = 0; degrees < 360; degrees += 3) {
        char *view = tr_format("SetObject axes -yaw %d", degrees);
        give(s, view);
        tr_axes_layout layout = lay_out(s, 1280, 720);
        expect_apart_and_in_picture(&layout, 16.0 / 9, view);
        assert_true(count_shown(&layout, "a") && count_shown(&layout, "b") && count_shown(&layout, "c"));
        tr_axes_layout_free(&layout);
        free(view);
    }
}

static void words_are_ticks_and_headings_are_titles(void **state)
{
    static const char *const expected[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "day", "rain"};
    studio *s = *state;
    give(s, "CreateAxes -name axes -anchor center\n"
            "PlotPoints axes {day {Monday Tuesday Wednesday Thursday} rain {3 1 4 1}} -as bars");
    tr_axes_layout layout = lay_out(s, 1280, 720);
    expect_apart_and_in_picture(&layout, 16.0 / 9, "plotting");
    for (size_t i = 0; i < TR_COUNT(expected); i++)
        assert_int_equal(count_shown(&layout, expected[i]), 1);
    tr_axes_layout_free(&layout);
}

static void years_have_no_ticks_between_them(void **state)
{
    give(*state, "CreateAxes -name axes -anchor center -box {8 5}; PlotPoints axes {{2019 0.5} {2020 0.7} {2021 0.6}}");
    tr_axes_layout layout = lay_out(*state, 1280, 720);
    assert_int_equal(count_shown(&layout, "20"), 3);
    assert_int_equal(count_shown(&layout, "2020."), 0);
    assert_true(count_shown(&layout, "0.") >= 3);
    tr_axes_layout_free(&layout);
}

static void an_upright_title_goes_beside_its_axis_when_the_top_is_covered(void **state)
{
    give(*state, "CreateAxes -name axes -z {-5 5} -titles {a b height}; FrameObjects axes -from {1 0.7 1.4}");
    tr_axes_layout layout = lay_out_around(*state, 1280, 720, &(tr_rectangle){-9, 1.5, 9, 5});
    assert_int_equal(count_shown(&layout, "height"), 1);
    expect_apart_and_in_picture(&layout, 16.0 / 9, "covering the top");
    tr_axes_layout_free(&layout);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_short),
        cmocka_unit_test(any_range_has_a_few_ticks_that_differ),
        studio_test(labels_never_overlap_as_the_camera_turns),
        studio_test(labels_never_overlap_as_an_orthographic_camera_turns),
        studio_test(a_contained_stage_is_framed_alike_on_a_narrow_screen),
        studio_test(labels_never_overlap_as_axes_on_the_screen_turn),
        studio_test(years_have_no_ticks_between_them),
        studio_test(an_upright_title_goes_beside_its_axis_when_the_top_is_covered),
        studio_test(words_are_ticks_and_headings_are_titles),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
