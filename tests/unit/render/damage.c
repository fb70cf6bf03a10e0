/* A picture of which only the damaged part is drawn again is the same as one that is drawn whole. */
#include "fixture.h"

#include "scene/components/name.h"
#include "scene/property.h"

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
    "CreateFormula {x + 1} -name law -at {-1 1.5 1}",
    "SetObject law -text {1 + x}",
    "SetObject law -drawn 0.5",
    "CreateImage leaf.png -name picture -at {-1 -1 1} -size 1",
    "DeleteObject picture; CreateImage glaze.png -at {-1 -1 1} -size 1",
    "SetObject arrow -arrow both",
    "SetObject spiral -roll 10",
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
    "SetObject ball -glow 20",
    "SetObject ball -at {-2.5 0 1}",
    "SetObject ball -glow 0",
    "SetStage -background navy",
    "MoveCamera 0.5",
    "SetObject spiral -visible 0; SetObject box -at {0 0 0}",
    "SetObject spiral -visible 1",
    "CreateToggle on",
    "DeleteObject box",
    "SetStage -fill 0.2",
    "SetStage -size 400x100 -fit contain",
    "FadeOut -over 0 -color red",
    "FadeIn -over 0",
};

/* Each goes on changing the picture by itself. */
static const char *const MOTIONS[] = {
    "PlayAnimation [LoadModel robot.gltf -name moving -fit 3] walk",
    "CreateText Fading -name moving -at {0 0 2} -fadetime 1",
    "AnimateObject [CreateFormula {a + b} -name moving -at {0 0 2}] -text {b - a} -ease linear -wait 0",
    "CreateGroup -name moving -particles fire -scale 3 -at {0 0 1}",
    "CreateSphere 0.3 -name moving -trail 1 -label Comet -velocity {9 0 0} -at {0 0 2}",
    "AddPositionalLight 0 0 0 1 -parent [CreateSphere 0.3 -name moving -unlit 1 -at {0 0 2} -velocity {9 0 0}]",
};

/* Compares the studio's renderer with one that keeps nothing. */
typedef struct {
    studio *studio;
    tr_shot shot;
    tr_renderer *other;
    tr_world *empty;
    uint8_t kept[BYTES], whole[BYTES];
} comparison;

static comparison *begin_comparison(studio *s, tr_quality quality)
{
    comparison *c = TR_NEW(comparison);
    *c = (comparison){
        s, {.width = WIDTH, HEIGHT, quality}, tr_renderer_create(tr_pango_typesetter()), tr_world_create()};
    give(s, SCENE);
    shoot(s, s->renderer, c->shot, c->kept);
    return c;
}

static void end_comparison(comparison *c)
{
    tr_renderer_destroy(c->other);
    tr_world_destroy(c->empty);
    free(c);
}

/* Returns whether the commands changed the picture. */
static bool compare_after(comparison *c, const char *commands)
{
    uint64_t before = tr_hash_bytes(c->kept, BYTES);
    give(c->studio, commands);
    shoot(c->studio, c->studio->renderer, c->shot, c->kept);
    /* After another world, and another size, no batch, layout or pixel is kept. */
    assert_true(tr_renderer_draw(c->other, c->empty, &(tr_shot){tr_view_of(c->empty), 16, 9}, &(tr_render_counts){0},
                                 &(tr_error){0}));
    shoot(c->studio, c->other, (tr_shot){.width = 16, 9}, NULL);
    shoot(c->studio, c->other, c->shot, c->whole);
    for (int i = 0; i < BYTES; i++)
        if (c->kept[i] != c->whole[i])
            fail_msg("pixel %d %d has %d, not %d, after: %s", i / 4 % WIDTH, i / 4 / WIDTH, c->kept[i], c->whole[i],
                     commands);
    return tr_hash_bytes(c->kept, BYTES) != before;
}

static void check_changes(studio *s, tr_quality quality)
{
    comparison *c = begin_comparison(s, quality);
    for (size_t i = 0; i < TR_COUNT(CHANGES); i++)
        if (!compare_after(c, CHANGES[i]))
            fail_msg("nothing shows of: %s", CHANGES[i]);
    for (size_t i = 0; i < TR_COUNT(MOTIONS); i++) {
        int changes = compare_after(c, MOTIONS[i]);
        for (int frame = 0; frame < 3; frame++)
            changes += compare_after(c, "list");
        if (changes < 2)
            fail_msg("nothing moves after: %s", MOTIONS[i]);
        compare_after(c, "DeleteObject moving");
    }
    end_comparison(c);
}

/* Sets the first of the values that the property takes and does not have. */
static const char VARY[] = "proc vary {object property values} {\n"
                           "    set old [GetObject $object $property]\n"
                           "    set ::undo [list SetObject $object $property $old]\n"
                           "    foreach value $values {\n"
                           "        if {$value ne $old && ![catch {SetObject $object $property $value}]} return\n"
                           "    }\n"
                           "    error \"no value suits $property of $object\"\n"
                           "}";

/* A Tcl list, which the caller frees. */
static char *values_for(const tr_type *type)
{
    switch (type->kind) {
    case TR_CHOICE:
        return tr_format("%s %s", type->choices[1], type->choices[0]);
    case TR_VECTOR:
    case TR_SCALE:
    case TR_COLOR:
        return tr_format("{0.7 0.3 0.4}");
    case TR_QUATERNION:
        return tr_format("{0 0 0.6 0.8}");
    case TR_LINE_POINTS:
        return tr_format("{{1 0 0} {2 1 0}}");
    case TR_IMAGE:
        return tr_format("boards.png");
    case TR_NODE:
        return tr_format("glass");
    case TR_TEXT:
        return tr_format("y 3 serif");
    default:
        return tr_format("0.37 3 0 1 30");
    }
}

/* Driven by the table of properties, so it also tries each that is added. Returns how many changed the picture. */
static int check_properties(comparison *c, tr_node node, const char *maker)
{
    const tr_world *world = c->studio->play.stage->world;
    int shown = 0;
    for (tr_property_id id = TR_NO_PROPERTY + 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        if (property->access->read_only || !tr_property_applies(world, node, property, &(tr_error){0}))
            continue;
        char *values = values_for(&property->type);
        char *command = tr_format("vary $object %s {%s} ;# %s", property->name, values, maker);
        shown += compare_after(c, command);
        give(c->studio, "eval $undo");
        shoot(c->studio, c->studio->renderer, c->shot, c->kept);
        free(values);
        free(command);
    }
    return shown;
}

static void check_objects(studio *s, const char *const *makers, size_t count)
{
    comparison *c = begin_comparison(s, TR_LOW_QUALITY);
    give(s, VARY);
    for (size_t i = 0; i < count; i++) {
        char *command = tr_format("set object [%s]; SetObject $object -name varied", makers[i]);
        compare_after(c, command);
        tr_node node = tr_find_path(s->play.stage->world, strstr(command, "-parent") ? "card/varied" : "varied", NULL);
        if (check_properties(c, node, makers[i]) < 3)
            fail_msg("hardly a property shows of: %s", makers[i]);
        give(s, "DeleteObject $object");
        free(command);
    }
    end_comparison(c);
}

static void every_property_in_the_world_shows(void **state)
{
    static const char *const makers[] = {"CreateCube 1 1 1 -at {0 0 1}",
                                         "LoadModel urchin.gltf",
                                         "CreateText Words -at {0 0 1} -size 1",
                                         "CreateFormula x^2 -at {0 0 1} -size 1",
                                         "CreateImage leaf.png -at {0 0 1}",
                                         "CreateArrow {0 -1 1} {2 1 1} -width 0.3",
                                         "AddPositionalLight 0 0 2 1"};
    check_objects(*state, makers, TR_COUNT(makers));
}

static void every_property_of_the_camera_shows(void **state)
{
    studio *s = *state;
    comparison *c = begin_comparison(s, TR_LOW_QUALITY);
    give(s, VARY);
    give(s, "set object [CreateCamera -at {0 0 5} -yaw 180]; UseCamera $object");
    assert_true(check_properties(c, tr_world_get_settings(s->play.stage->world)->camera, "camera") >= 3);
    end_comparison(c);
}

static void every_property_of_a_control_shows(void **state)
{
    static const char *const makers[] = {
        "CreateSlider a 0 5 -parent card",   "CreateChoice b {x y}",
        "CreatePanel -label P -parent card", "CreateText Words -parent card",
        "CreateFormula x^2 -parent card",    "CreateImage leaf.png -size 1 -parent card"};
    give(*state, "set a 1; CreatePanel -name card -anchor left -color red -size 0.3");
    check_objects(*state, makers, TR_COUNT(makers));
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
    assert_int_equal(draws_after(s, "list"), 2); /* the box and the line */
    assert_int_equal(draws_after(s, "list"), 0);
    assert_int_equal(draws_after(s, "TurnObject box 10"), 1);
    assert_int_equal(draws_after(s, "SetObject box -at {-2 0 0}"), 1 + 2); /* where it was, and where it is */
}

static void a_line_is_drawn_where_it_has_been_moved_to(void **state)
{
    studio *s = *state;
    static uint8_t moved[BYTES], made[BYTES];
    tr_shot shot = {.width = WIDTH, HEIGHT};
    give(s, "CreateArrow {0 0 0} {2 0 0} -name arrow");
    shoot(s, s->renderer, shot, NULL);
    give(s, "SetObject arrow -at {0 1 0}");
    shoot(s, s->renderer, shot, moved);
    give(s, "DeleteObject arrow; CreateArrow {0 1 0} {2 1 0}");
    shoot(s, s->renderer, shot, made);
    assert_true(memcmp(moved, made, BYTES) == 0);
}

static void only_the_control_that_changes_is_painted_again(void **state)
{
    studio *s = *state;
    draws_after(s, "CreateSlider a 0 1 -size 0.1; CreateSlider b 0 1 -size 0.1; CreateSlider c 0 1 -size 0.1");
    size_t among_few = draws_after(s, "set b 0.5");
    draws_after(s, "set b 0; foreach name {d e f g h i} { CreateSlider $name 0 1 -size 0.1 }");
    assert_int_not_equal(among_few, 0);
    assert_int_equal(draws_after(s, "set b 0.5"), among_few);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(every_change_shows_at_low_quality),
        studio_test(every_change_shows_with_shadows_and_antialiasing),
        studio_test(every_property_in_the_world_shows),
        studio_test(every_property_of_the_camera_shows),
        studio_test(every_property_of_a_control_shows),
        studio_test(a_line_is_drawn_where_it_has_been_moved_to),
        studio_test(only_the_control_that_changes_is_painted_again),
        studio_test(lines_are_drawn_again_only_where_something_changed),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
