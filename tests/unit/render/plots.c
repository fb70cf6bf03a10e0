/* What must be true of the pictures and bounds of plots. The plots are red, and their axes are not. */
#include "fixture.h"

#include "render/projection.h"
#include "scene/components/name.h"
#include "scene/plots/marks.h"
#include "scene/query.h"
#include "scene/transform.h"

enum { WIDTH = 320, HEIGHT = 180, BYTES = WIDTH * HEIGHT * 4 };

static uint8_t picture[BYTES];

/* The same axes, in the world and on the screen. */
static const char *const FLAT_AXES[] = {"CreateAxes -name a -x {-5 5} -y {-5 5}; FrameObjects a -from {0.2 0.1 1}",
                                        "CreateAxes -name a -x {-5 5} -y {-5 5} -anchor center -box {12 7}"};
static const char *const SOLID_AXES[] = {
    "CreateAxes -name a -x {-3 3} -y {-3 3} -z {-2 2}; FrameObjects a -from {0.3 2 1}",
    "CreateAxes -name a -x {-3 3} -y {-3 3} -z {-2 2} -anchor center -box {7 7 2} -pitch 30"};

static tr_world *world_of(const studio *s)
{
    return s->play.stage->world;
}

static tr_node named(const studio *s, const char *name)
{
    return tr_find_path(world_of(s), name, NULL);
}

static void show(studio *s, const char *commands)
{
    give(s, commands);
    shoot(s, s->renderer, (tr_shot){.width = WIDTH, HEIGHT}, picture);
}

static void start_over(studio *s, const char *axes)
{
    give(s, "catch {DeleteObject a}; SetStage -background black -size 320x180");
    give(s, axes);
}

/* The pixel of a point of the axes, by GetAxesPoint. */
static tr_vec3 place_of(studio *s, const char *data)
{
    char *command = tr_format("catch {DeleteObject probe}; CreateGroup -name probe -at [GetAxesPoint a %s]", data);
    give(s, command);
    free(command);
    tr_vec3 point = tr_node_pose(world_of(s), named(s, "probe"))->position;
    if (tr_axes_map_of(world_of(s), named(s, "a")).is_on_screen)
        return tr_add_scaled((tr_vec3){WIDTH / 2.0, HEIGHT / 2.0, 0}, point, HEIGHT / 10.0);
    tr_view view = tr_view_of(world_of(s));
    tr_projection projection = tr_projection_of(&view, WIDTH, HEIGHT);
    return tr_project(&projection, tr_sub(point, view.eye));
}

static const uint8_t *pixel_at(studio *s, const char *data)
{
    tr_vec3 place = place_of(s, data);
    assert_true(place.x >= 0 && place.x < WIDTH && place.y >= 0 && place.y < HEIGHT);
    return picture + 4 * ((size_t)place.y * WIDTH + (size_t)place.x);
}

static int redness(const uint8_t *pixel)
{
    return (int)tr_max(pixel[0] - tr_max(pixel[1], pixel[2]), 0);
}

#define assert_red(s, data) assert_in_range(redness(pixel_at(s, data)), 100, 255)
#define assert_clear(s, data) assert_in_range(redness(pixel_at(s, data)), 0, 10)

/* The centroid of the red in the picture, with its area in pixels as z. */
static tr_vec3 red_blot(void)
{
    tr_vec3 sum = TR_ZERO;
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            sum = tr_add_scaled(sum, (tr_vec3){(double)x + 0.5, (double)y + 0.5, 1},
                                redness(picture + 4 * (y * WIDTH + x)) / 255.0);
    return (tr_vec3){sum.x / sum.z, sum.y / sum.z, sum.z};
}

static void check_dot(studio *s, const char *axes, int copies)
{
    start_over(s, axes);
    char *command = tr_format("PlotPoints a [dict create x [lrepeat %d 1.7] y [lrepeat %d -2.3] z [lrepeat %d 0.6]] "
                              "-x x -y y %s -color red -width 0.1",
                              copies, copies, copies, strstr(axes, "-z") ? "-z z" : "");
    show(s, command);
    tr_vec3 blot = red_blot(), wanted = place_of(s, strstr(axes, "-z") ? "1.7 -2.3 0.6" : "1.7 -2.3");
    if (!(hypot(blot.x - wanted.x, blot.y - wanted.y) < 0.5))
        fail_msg("%d dots are at %g %g, not %g %g, on: %s", copies, blot.x, blot.y, wanted.x, wanted.y, axes);
    free(command);
}

static void few_dots_and_many_lie_where_the_axes_say(void **state)
{
    for (int i = 0; i < 4; i++) {
        check_dot(*state, FLAT_AXES[i & 1], i & 2 ? 2000 : 1);
        check_dot(*state, SOLID_AXES[i & 1], i & 2 ? 2000 : 1);
    }
}

static void a_curve_has_gaps_at_its_poles_and_outside_its_axes(void **state)
{
    studio *s = *state;
    for (int i = 0; i < 2; i++) {
        start_over(s, FLAT_AXES[i]);
        show(s, "PlotFunction a {tan($x)} -name p -color red -width 0.12");
        assert_red(s, "1 1.557");
        assert_red(s, "1.36 4.67");
        assert_clear(s, "1.571 0.7");
        show(s, "SetObject p -formula {2 * $x}");
        assert_red(s, "2.4 4.8");
        assert_clear(s, "2.7 5.4");
        show(s, "SetObject p -formula {sqrt($x) + 1}");
        assert_red(s, "4 3");
        assert_clear(s, "-2 1");
    }
}

static void drawn_dash_width_and_opacity_change_how_much_ink_there_is(void **state)
{
    static const struct {
        const char *change;
        double share;
    } cases[] = {
        {"-drawn 0.5", 0.5}, {"-drawn 0", 0}, {"-dash {0.5 0.5}", 0.5}, {"-width 0.4", 2}, {"-opacity 0.5", 0.5}};
    studio *s = *state;
    for (int i = 0; i < 2; i++)
        for (size_t j = 0; j < TR_COUNT(cases); j++) {
            start_over(s, FLAT_AXES[i]);
            show(s, "PlotFunction a 2.5 -name p -color red -width 0.2");
            double whole = red_blot().z;
            char *command = tr_format("SetObject p %s", cases[j].change);
            show(s, command);
            if (!(fabs(red_blot().z / whole - cases[j].share) <= 0.12 * cases[j].share))
                fail_msg("%g of the ink is left after: %s", red_blot().z / whole, command);
            free(command);
        }
}

static void bars_stand_on_zero_and_come_in_in_order(void **state)
{
    studio *s = *state;
    for (int i = 0; i < 2; i++) {
        start_over(s, FLAT_AXES[i]);
        show(s, "PlotPoints a {x {1.5 3.5} y {-3 4}} -name p -as bars -color red");
        assert_red(s, "1.5 -2.7");
        assert_clear(s, "1.5 -3.3");
        assert_clear(s, "1.5 1.5");
        assert_clear(s, "2.5 1.5");
        assert_red(s, "4.1 3.7");
        show(s, "SetObject p -drawn 0.75");
        assert_red(s, "1.5 -2.7");
        assert_red(s, "3.5 1.7");
        assert_clear(s, "3.5 2.3");
    }
}

static void bars_at_the_same_places_stand_side_by_side(void **state)
{
    studio *s = *state;
    for (int i = 0; i < 2; i++) {
        start_over(s, FLAT_AXES[i]);
        show(s, "PlotPoints a {x {-2.5 2.5} y {2 2}} -name p -as bars -color red");
        assert_red(s, "3.5 1.5");
        show(s, "PlotPoints a {x {-2.5 2.5} y {4 -4}} -name q -as bars -color red");
        assert_red(s, "-3.5 1.5");
        assert_clear(s, "-3.5 3.5");
        assert_red(s, "-1.5 3.5");
        assert_clear(s, "3.5 1.5");
        show(s, "DeleteObject q");
        assert_red(s, "3.5 1.5");
    }
}

static void columns_give_dots_their_colours_and_areas(void **state)
{
    studio *s = *state;
    start_over(s, FLAT_AXES[0]);
    show(s, "PlotPoints a {x {-3 -1} y {-3 -3} kind {cat dog}} -name p -colorby kind -width 0.1");
    assert_memory_equal(pixel_at(s, "-3 -3"), "\x56\xb4\xe9", 3);
    assert_memory_equal(pixel_at(s, "-1 -3"), "\xe6\x9f\x00", 3);
    give(s, "DeleteObject p; PlotPoints a {x {-3 -3} y {-3 9} n {1 4}} -name p -sizeby n -color red -width 0.1");
    tr_samples *samples = tr_plot_shown(world_of(s), named(s, "p"));
    const tr_plot *plot = tr_node_plot(world_of(s), named(s, "p"));
    assert_float_equal(tr_plot_dot_width(plot, samples, 4), 2 * tr_plot_dot_width(plot, samples, 1), 1e-9);
    show(s, "list");
    assert_red(s, "-3.2 -3");
    assert_clear(s, "-3.8 -3");
}

static void a_surface_is_cut_at_its_axes_and_open_at_gaps_and_poles(void **state)
{
    studio *s = *state;
    for (int i = 0; i < 2; i++) {
        start_over(s, SOLID_AXES[i]);
        show(s, "PlotFunction a {$x} -name p -color red -samples 4");
        assert_red(s, "1.8 -1.5 1.8");
        assert_clear(s, "2.4 -1.5 2.4");
        show(s, "SetObject p -formula {0.3 + 0 * sqrt($x)} -samples 32");
        assert_red(s, "1.5 -1.5 0.3");
        assert_clear(s, "-1.5 -1.5 0.3");
        show(s, "SetObject p -formula 0.3 -drawn 0.5");
        assert_red(s, "-0.4 -1.5 0.3");
        assert_clear(s, "0.4 -1.5 0.3");
    }
    start_over(s, SOLID_AXES[0]);
    show(s, "PlotFunction a {1 / ($x - 0.13)} -color red; FrameObjects a -from {1 0 0}");
    assert_red(s, "1 1.5 1.15");
    assert_clear(s, "0.13 1.5 0.1");
}

static void a_surface_is_lit_on_both_sides_and_coloured_by_height(void **state)
{
    studio *s = *state;
    start_over(s, SOLID_AXES[0]);
    show(s, "PlotFunction a {1 - abs($x) / 1.5} -name p -color red");
    assert_true(redness(pixel_at(s, "-1.5 -1.5 0")) > redness(pixel_at(s, "1.5 -1.5 0")) + 30);
    show(s, "FrameObjects a -from {0.3 -2 1}");
    assert_in_range(redness(pixel_at(s, "1.5 -1.5 0")), 50, 255); /* the underside has only the fill */
    show(s, "SetObject p -formula {$x / 3} -colormap viridis -unlit 1; FrameObjects a -from {0.3 2 1}");
    const uint8_t *pixel = pixel_at(s, "1.5 -1.3 0.5"), wanted[] = {0x5e, 0xc9, 0x62};
    for (int i = 0; i < 3; i++)
        assert_in_range(pixel[i], wanted[i] - 8, wanted[i] + 8);
}

static void a_surface_takes_the_shadow_of_a_shape_that_is_out_of_view(void **state)
{
    studio *s = *state;
    start_over(s, SOLID_AXES[0]);
    give(s, "PlotFunction a 0.3 -color red");
    shoot(s, s->renderer, (tr_shot){.width = WIDTH, HEIGHT, TR_HIGH_QUALITY}, picture);
    int lit = redness(pixel_at(s, "1.5 -1.5 0.3"));
    give(s, "CreateSphere 2 -at {-26.5 35.3 23.66}"); /* 50 metres towards the sun */
    shoot(s, s->renderer, (tr_shot){.width = WIDTH, HEIGHT, TR_HIGH_QUALITY}, picture);
    assert_true(redness(pixel_at(s, "1.5 -1.5 0.3")) < lit - 30);
}

static void grid_lines_darken_a_surface_only_where_they_run(void **state)
{
    studio *s = *state;
    for (int i = 0; i < 2; i++) {
        start_over(s, SOLID_AXES[i]);
        show(s, "PlotFunction a 0.3 -name p -color red -width 0.4");
        int line = redness(pixel_at(s, "1 -1.7 0.3")), cell = redness(pixel_at(s, "2 -1.7 0.3"));
        show(s, "SetObject p -grid 3");
        assert_true(redness(pixel_at(s, "1 -1.7 0.3")) < line - 40);
        assert_int_equal(redness(pixel_at(s, "2 -1.7 0.3")), cell);
    }
}

static void a_morph_passes_between_its_ends(void **state)
{
    studio *s = *state;
    start_over(s, FLAT_AXES[0]);
    give(s, "PlotFunction a 1 -name p -color red -width 0.12; AnimateObject p -formula 4 -over 1 -ease linear -wait 0");
    while (tr_node_plot(world_of(s), named(s, "p"))->blend < 0.48)
        step(&s->play, 1);
    shoot(s, s->renderer, (tr_shot){.width = WIDTH, HEIGHT}, picture);
    assert_red(s, "2.5 2.5");
    assert_clear(s, "2.5 1");
    assert_clear(s, "2.5 4");
}

static void arrows_point_along_the_field_and_keep_their_proportions(void **state)
{
    studio *s = *state;
    start_over(s, FLAT_AXES[0]);
    show(s, "PlotField a {{$x > 0 ? 2 : -1} 0} -name p -samples 2 -color red -width 0.2");
    assert_red(s, "0.5 2.5");
    assert_red(s, "4.2 2.62"); /* its head */
    assert_clear(s, "0.8 2.8");
    assert_red(s, "-1.6 2.5");
    assert_clear(s, "-1 2.5");
}

static void a_shape_hides_the_dots_behind_it(void **state)
{
    studio *s = *state;
    start_over(s, FLAT_AXES[0]);
    show(s, "PlotPoints a [dict create x [lrepeat 2000 2] y [lrepeat 2000 2]] -color red -width 0.1\n"
            "CreateCube 3 3 0.1 -name wall -color blue -at {2 2 -1}");
    assert_red(s, "2 2");
    show(s, "SetObject wall -at {2 2 1}");
    assert_clear(s, "2 2");
}

static void a_long_line_keeps_its_spikes_in_few_points(void **state)
{
    studio *s = *state;
    start_over(s, FLAT_AXES[0]);
    show(s, "apply {{} {\n"
            "    for {set i 0} {$i < 50000} {incr i} {\n"
            "        lappend xs [expr {$i / 5000.0 - 5}]\n"
            "        lappend ys [expr {$i == 37501 ? 4.5 : 1 + $i % 2 / 10.0}]\n"
            "    }\n"
            "    PlotPoints a [dict create x $xs y $ys] -name p -as line -color red -width 0.12\n"
            "}}");
    assert_red(s, "2.5 4.3");
    assert_clear(s, "3 4.3");
    tr_plot_view view;
    tr_path path = {0};
    assert_true(tr_plot_view_of(world_of(s), named(s, "p"), &view));
    tr_path_extend(&path, &view);
    assert_in_range(path.points.count, 1000, 9000);
    tr_path_free(&path);
}

static void check_bounds(studio *s, const char *plot, tr_box wanted)
{
    give(s, plot);
    tr_box bounds = tr_node_bounds(world_of(s), named(s, "p"));
    if (!(tr_distance(bounds.min, wanted.min) + tr_distance(bounds.max, wanted.max) < 0.02))
        fail_msg("the bounds are %g %g %g to %g %g %g after: %s", bounds.min.x, bounds.min.y, bounds.min.z,
                 bounds.max.x, bounds.max.y, bounds.max.z, plot);
    give(s, "DeleteObject p");
}

static void a_plots_bounds_are_those_of_what_it_draws(void **state)
{
    studio *s = *state;
    give(s, "CreateAxes -name a -x {-5 5} -y {-4 4}; CreateAxes -name b -x {-3 3} -y {-1 2} -z {-2 2} -at {10 0 0}");
    check_bounds(s, "PlotFunction a {$x * $x} -name p", (tr_box){{-2, 0, 0}, {2, 4, 0}});
    check_bounds(s, "PlotPoints a {x {1 2 9} y {1 3 2}} -name p", (tr_box){{1, 1, 0}, {2, 3, 0}});
    check_bounds(s, "PlotPoints a {x {1 2} y {1 9}} -as bars -name p", (tr_box){{0.6, 0, 0}, {2.4, 4, 0}});
    check_bounds(s, "PlotPoints a {x {1 2} y {-1e99 1}} -as line -name p", (tr_box){{2, -4, 0}, {2, 1, 0}});
    check_bounds(s, "PlotFunction b {2 * $x} -name p", (tr_box){{9, -2, -2}, {11, 2, 1}});
}

static void auto_ranges_hold_whole_bars(void **state)
{
    studio *s = *state;
    give(s, "CreateAxes -name a; PlotPoints a {x {20 40 10 30} y {7 8 9 8}} -as bars -name p");
    tr_box extent = tr_plot_data_extent(world_of(s), named(s, "p"));
    assert_true(extent.min.x == 5 && extent.max.x == 45 && extent.min.y == 0 && extent.max.y == 9);
}

/* Each changes the picture. */
static const char *const CHANGES[] = {
    "PlotFunction a {sin($x) * cos($y)} -name land -grid 8",
    "SetObject land -formula {$x / 3}",
    "SetObject land -colormap plasma",
    "SetObject land -grid 5",
    "SetObject land -drawn 0.6",
    "SetObject land -opacity 0.5",
    "set n [lrepeat 1500 1.5]; PlotPoints a [dict create x $n y $n z $n] -z z -name cloud -width 0.2",
    "AddPlotPoint cloud -2 -2 1.5",
    "AddPlotPoint cloud -2 1 1.5",
    "SetObject cloud -color lime",
    "SetObject cloud -opacity 0.4",
    "SetObject cloud -width 0.3",
    "SetObject cloud -as line",
    "AddPlotPoint cloud 2 -2 1.5",
    "SetObject cloud -as bars",
    "AddPlotPoint cloud -2 2 2",
    "AddPlotPoint cloud 2 -2 2",
    "SetObject cloud -as dots",
    "SetObject a -x {-4 4}",
    "SetObject a -yaw 20",
    "ClearPlot cloud",
    "AddPlotPoint cloud 2 2 2",
    "SetObject a -anchor none",
    "SetObject land -visible 0",
};

static void a_picture_that_is_kept_is_the_same_as_one_drawn_afresh(void **state)
{
    static uint8_t afresh[BYTES];
    studio *s = *state;
    tr_renderer *other = tr_renderer_create(tr_pango_typesetter());
    tr_world *empty = tr_world_create();
    for (int i = 0; i < 2; i++) {
        start_over(s, SOLID_AXES[i]);
        for (size_t j = 0; j < TR_COUNT(CHANGES); j++) {
            uint64_t before = tr_hash_bytes(picture, BYTES);
            bool is_idle = !i && strstr(CHANGES[j], "-anchor");
            show(s, CHANGES[j]);
            /* After another world of another size, nothing is kept. */
            assert_true(tr_renderer_draw(other, empty, &(tr_shot){tr_view_of(empty), 16, 9}, &(tr_render_counts){0},
                                         &(tr_error){0}));
            shoot(s, other, (tr_shot){.width = WIDTH, HEIGHT}, afresh);
            if (memcmp(picture, afresh, BYTES) != 0)
                fail_msg("the pictures differ after: %s", CHANGES[j]);
            if (!is_idle && tr_hash_bytes(picture, BYTES) == before)
                fail_msg("nothing shows of: %s", CHANGES[j]);
        }
    }
    tr_world_destroy(empty);
    tr_renderer_destroy(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(few_dots_and_many_lie_where_the_axes_say),
        studio_test(a_curve_has_gaps_at_its_poles_and_outside_its_axes),
        studio_test(drawn_dash_width_and_opacity_change_how_much_ink_there_is),
        studio_test(bars_stand_on_zero_and_come_in_in_order),
        studio_test(bars_at_the_same_places_stand_side_by_side),
        studio_test(columns_give_dots_their_colours_and_areas),
        studio_test(a_surface_is_cut_at_its_axes_and_open_at_gaps_and_poles),
        studio_test(a_surface_is_lit_on_both_sides_and_coloured_by_height),
        studio_test(a_surface_takes_the_shadow_of_a_shape_that_is_out_of_view),
        studio_test(grid_lines_darken_a_surface_only_where_they_run),
        studio_test(a_morph_passes_between_its_ends),
        studio_test(arrows_point_along_the_field_and_keep_their_proportions),
        studio_test(a_shape_hides_the_dots_behind_it),
        studio_test(a_long_line_keeps_its_spikes_in_few_points),
        studio_test(a_plots_bounds_are_those_of_what_it_draws),
        studio_test(auto_ranges_hold_whole_bars),
        studio_test(a_picture_that_is_kept_is_the_same_as_one_drawn_afresh),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
