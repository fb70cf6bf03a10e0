/* A picture of which only the damaged part is drawn again is the same as one that is drawn whole. */
#include "fixture.h"

enum { WIDTH = 192, HEIGHT = 108, BYTES = WIDTH * HEIGHT * 4 };

static const char SCENE[] = "set points {}\n"
                            "for {set i 0} {$i <= 600} {incr i} {\n"
                            "    lappend points [list [expr {$i / 150.0 * cos($i / 9.0)}] [expr {$i / 250.0 * sin($i / "
                            "9.0)}] [expr {sin($i)}]]\n"
                            "}\n"
                            "CreateLine $points -name spiral -width 0.15 -color gold\n"
                            "CreateCube 12 0.1 6 -name floor -at {0 -2 0}\n"
                            "CreateCube 0.6 0.6 0.6 -name box -at {-2 1 0} -color red\n"
                            "CreateCube 0.6 0.6 0.6 -name glass -at {2 0 1} -color blue -opacity 0.5\n"
                            "CreateArrow {0 0 0} box -name arrow -width 0.3\n"
                            "CreateText 11 -name words -at {1 1.5 0}";

static const char *const CHANGES[] = {
    "SetObject box -at {-1.5 0.5 0.5}",
    "SetObject box -yaw 30",
    "foreach x {-4 -2 0 2 3 4} { CreateCube 0.3 0.3 0.3 -at [list $x [expr {$x % 3}] 0] -tag crowd }",
    "DeleteObject @crowd",
    "SetObject box -color lime",
    "SetObject box -texture boards.png",
    "SetObject box -tile {3 3}",
    "SetObject glass -opacity 0.8",
    "SetObject glass -visible 0",
    "SetObject words -text 88",
    "SetObject words -color red",
    "CreateImage leaf.png -name picture -at {-1 -1 1} -size 1",
    "DeleteObject picture; CreateImage glaze.png -at {-1 -1 1} -size 1",
    "SetObject arrow -arrow both",
    "SetObject arrow -width 0.1 -color cyan",
    "CreateLine {{1 1 1} {0 1 9}} -name past",
    "DeleteObject past",
    "lset points 300 {3 2 0}; SetObject spiral -points $points",
    "SetObject spiral -points [lrange $points 20 end]",
    "DeleteObject arrow",
    "AddPositionalLight 0 -1 1 1 -name lamp -color red",
    "SetObject lamp -at {1 -1 1}",
    "CreateSphere 1 -at {3 0 1} -name ball",
    "SetObject ball -at {-3 0 1}",
    "SetStage -background navy",
    "MoveCamera 0.5",
    "SetObject spiral -visible 0; SetObject box -at {0 0 0}",
    "SetObject spiral -visible 1",
    "CreateToggle on",
    "DeleteObject box",
};

static void check_changes(studio *s, tr_quality quality)
{
    tr_shot shot = {.width = WIDTH, HEIGHT, quality};
    tr_renderer *other = tr_renderer_create(tr_pango_typesetter());
    uint8_t *before = tr_alloc(BYTES, 1), *kept = tr_alloc(BYTES, 1), *whole = tr_alloc(BYTES, 1);
    give(s, SCENE);
    shoot(s, s->renderer, shot, kept);
    for (size_t i = 0; i < TR_COUNT(CHANGES); i++) {
        memcpy(before, kept, BYTES);
        give(s, CHANGES[i]);
        shoot(s, s->renderer, shot, kept);
        /* After a picture of another size, nothing is kept. */
        shoot(s, other, (tr_shot){.width = 16, 9}, NULL);
        shoot(s, other, shot, whole);
        if (memcmp(kept, whole, BYTES) != 0)
            fail_msg("something is left over after: %s", CHANGES[i]);
        if (memcmp(kept, before, BYTES) == 0)
            fail_msg("nothing shows of: %s", CHANGES[i]);
    }
    free(before);
    free(kept);
    free(whole);
    tr_renderer_destroy(other);
}

static void every_change_shows_at_low_quality(void **state)
{
    check_changes(*state, TR_LOW_QUALITY);
}

static void every_change_shows_with_shadows_and_antialiasing(void **state)
{
    check_changes(*state, TR_HIGH_QUALITY);
}

static size_t draws_after(studio *s, const char *commands)
{
    give(s, commands);
    tr_render_counts counts;
    tr_shot shot = {tr_view_of(s->play.stage->world), WIDTH, HEIGHT};
    assert_true(tr_renderer_draw(s->renderer, s->play.stage->world, &shot, &counts, &(tr_error){0}));
    return counts.draws;
}

static void lines_are_drawn_again_only_where_something_changed(void **state)
{
    studio *s = *state;
    if (!tr_renderer_is_software(s->renderer))
        skip();
    give(s, "CreateLine [lrepeat 200 {-3 0 0} {-2 1 0}]; CreateCube 1 1 1 -name box -at {2 0 0}");
    assert_int_equal(draws_after(s, "list"), 3); /* the box, and the line's opaque and blended pixels */
    assert_int_equal(draws_after(s, "list"), 0);
    assert_int_equal(draws_after(s, "TurnObject box 10"), 1);
    assert_int_equal(draws_after(s, "SetObject box -at {-2 0 0}"), 1 + 3); /* where it was, and where it is */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(every_change_shows_at_low_quality),
        studio_test(every_change_shows_with_shadows_and_antialiasing),
        studio_test(lines_are_drawn_again_only_where_something_changed),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
