/* A window's overlays keep clear of the script's screen objects, and choices work by mouse and keyboard. */
#include "../script_fixture.h"

#include "app/local_session.h"
#include "app/screen.h"
#include "scene/property.h"
#include "scene/record.h"
#include "ui/console_state.h"
#include "ui/window/layout.h"

typedef struct {
    play play;
    tr_local_session *session;
    tr_screen screen;
    tr_console *console;
    int width, height;
    double now;
} window;

static const char SCRIPT[] = "on command -name do words { uplevel #0 [join $words] }\n"
                             "proc nine {} {\n"
                             "    foreach anchor {topleft top topright left center right bottomleft bottomright} {\n"
                             "        CreateText $anchor -anchor $anchor -size 0.35 -backdrop black\n"
                             "    }\n"
                             "}\n"
                             "proc quiz {args} { foreach choices $args { lappend ::answers [Ask [lindex [GetUsers] 0] "
                             "Which? -choices $choices] } }\n"
                             "set answers {}\n";

/* The world is stepped and drawn, and then the overlays are laid out, as the window's loop does. */
static void pass(window *w, double seconds)
{
    w->now += seconds;
    for (int i = 0; i < 3; i++) {
        tr_stage_step(w->play.stage);
        tr_local_session_update(w->session);
        tr_console_update(w->console, w->now);
    }
    tr_screen_follow(&w->screen);
    tr_view view = tr_screen_view(&w->screen);
    tr_console_lay_out(w->console, &view, w->width, w->height, w->now);
    assert_true(tr_screen_draw(&w->screen, &view, w->width, w->height, NULL, &(tr_error){0}));
    tr_console_lay_out(w->console, &view, w->width, w->height, w->now);
}

static void run(window *w, const char *script)
{
    char *line = tr_format("/do %s", script);
    tr_visitor_say(w->screen.visitor, line);
    free(line);
    pass(w, 0.05);
}

static int set_up(void **state)
{
    window *w = *state = TR_NEW(window);
    open_script(&w->play, SCRIPT);
    w->session = tr_local_session_open(w->play.stage, tr_store_open(NULL, &(tr_error){0}), true, NULL);
    begin(&w->play);
    w->screen = tr_screen_create(tr_local_session_visitor(w->session), TR_QUALITY_LOW);
    w->screen.is_hurried = true;
    assert_true(tr_screen_open(&w->screen, 1, 1, NULL, &(tr_error){0}));
    w->console =
        tr_console_create(w->screen.visitor, &w->screen.viewpoint, tr_renderer_panel(w->screen.renderer), true, 0);
    w->width = 640, w->height = 360;
    pass(w, 0);
    return 0;
}

static int tear_down(void **state)
{
    window *w = *state;
    tr_console_destroy(w->console);
    tr_screen_close(&w->screen);
    assert_true(tr_local_session_close(w->session, &(tr_error){0}));
    finish(&w->play);
    free(w);
    return 0;
}

static const tr_mark *mark_with(const window *w, const char *text)
{
    const tr_panel *panel = &w->console->hud.panel;
    TR_EACH (mark, panel->marks)
        if (mark->size && strstr(panel->texts.items + mark->start, text))
            return mark;
    return NULL;
}

static tr_area place_of(const window *w, tr_place_name name)
{
    return w->console->free_space.places[name].area;
}

static void expect_nothing_covered(const window *w, size_t least_objects, const char *const *shown)
{
    const tr_panel *panel = &w->console->hud.panel;
    tr_screen_layout layout = tr_panel_layout(panel);
    assert_true(layout.items.count >= least_objects);
    for (; *shown; shown++)
        if (!mark_with(w, *shown))
            fail_msg("at %d by %d, \"%s\" is not shown", w->width, w->height, *shown);
    TR_EACH (mark, panel->marks) {
        const tr_area *at = &mark->area;
        bool is_outside = at->x < 0 || at->y < 0 || at->x + at->width > w->width || at->y + at->height > w->height;
        bool covers = false;
        TR_EACH (item, layout.items)
            covers |= tr_area_common(*at, item->visible).width > 0;
        if (is_outside || covers)
            fail_msg("at %d by %d, the mark \"%s\" at %g %g, of %g by %g, %s", w->width, w->height,
                     mark->size ? panel->texts.items + mark->start : "", at->x, at->y, at->width, at->height,
                     covers ? "covers an object" : "leaves the window");
    }
}

static void edit(window *w, tr_text_edit what)
{
    tr_console_take(w->console, &(tr_input){TR_INPUT_EDIT, .edit = what}, NULL, w->now);
    pass(w, 0.05);
}

static void type(window *w, const char *text)
{
    tr_console_take(w->console, &(tr_input){TR_INPUT_TEXT, .text = text}, NULL, w->now);
    pass(w, 0.05);
}

static void key(window *w, const char *name, bool down)
{
    tr_console_take(w->console, &(tr_input){TR_INPUT_KEY, .down = down}, name, w->now);
    pass(w, 0.05);
}

static void click(window *w, const char *text)
{
    const tr_mark *mark = mark_with(w, text);
    assert_non_null(mark);
    tr_input input = {TR_INPUT_BUTTON, .down = true, TR_LEFT_BUTTON, mark->area.x + 2, mark->area.y + 2};
    tr_console_take(w->console, &input, NULL, w->now);
    input.down = false;
    tr_console_take(w->console, &input, NULL, w->now);
    pass(w, 0.05);
}

static void expect_answers(window *w, const char *answers)
{
    run(w, "Tell all <$answers>");
    const tr_chat_log *log = &w->console->log;
    char *expected = tr_format("<%s>", answers);
    assert_string_equal(log->entries.items[log->entries.count - 1].text, expected);
    free(expected);
}

static void try_every_size(window *w, size_t least_objects)
{
    static const int sizes[][2] = {{320, 480}, {390, 700}, {700, 390}, {1280, 720}};
    for (size_t i = 0; i < TR_COUNT(sizes); i++) {
        w->width = sizes[i][0], w->height = sizes[i][1];
        w->console->hint_until = INFINITY;
        run(w, "Tell all [string repeat {A long story. } 200]");
        expect_nothing_covered(w, least_objects, (const char *[]){"F1 help", "A long story", NULL});
        tr_console_report(w->console, "Saved", false);
        run(w, "Tell all Hello");
        expect_nothing_covered(w, least_objects, (const char *[]){"F1 help", "Saved", "Hello", NULL});
        key(w, "f2", true);
        expect_nothing_covered(w, least_objects, (const char *[]){"Say something", "Hello", NULL});
        edit(w, TR_TEXT_EDIT_CANCEL);
    }
}

static void overlays_avoid_texts_and_a_caption(void **state)
{
    window *w = *state;
    run(w, "SetWorld; nine; Caption {A caption that is long enough to reach across a phone.} -over 999 -wait 0");
    assert_true(tr_visitor_avatar(w->screen.visitor));
    try_every_size(w, 9);
    assert_true(place_of(w, TR_RADAR_PLACE).height > 0);
}

static void overlays_avoid_controls(void **state)
{
    window *w = *state;
    run(w,
        "CreateSlider a 0 1; CreateToggle b; CreateButton Go {} -anchor bottomleft; CreateButton Stop {} -anchor top");
    try_every_size(w, 4);
}

static void an_overlay_gives_way_at_once_and_returns_late(void **state)
{
    window *w = *state;
    tr_area home = place_of(w, TR_CONVERSATION_PLACE);
    run(w, "CreateText {Score: 10} -anchor bottomleft -name score");
    tr_area aside = place_of(w, TR_CONVERSATION_PLACE);
    assert_true(aside.y + aside.height < home.y + home.height);
    run(w, "DeleteObject score");
    pass(w, TR_SETTLING_TIME / 2);
    assert_true(tr_same_area(place_of(w, TR_CONVERSATION_PLACE), aside));
    pass(w, TR_SETTLING_TIME);
    assert_true(tr_same_area(place_of(w, TR_CONVERSATION_PLACE), home));
}

static void a_background_is_no_obstacle_but_a_page_of_text_is(void **state)
{
    window *w = *state;
    tr_world *world = w->play.stage->world;
    tr_node picture = tr_node_create(world, TR_PICTURE_SIGN, NULL, &(tr_error){0});
    const tr_setting settings[] = {{tr_property_by_id(TR_PROP_ANCHOR), {.choice = TR_CENTER}},
                                   {tr_property_by_id(TR_PROP_SIZE), {.number = 30}}};
    assert_true(tr_nodes_configure(world, &(tr_nodes){&picture, 1, 0}, settings, TR_COUNT(settings), &(tr_error){0}));
    run(w, "Tell all Hello");
    assert_int_equal(tr_panel_layout(&w->console->hud.panel).items.count, 1);
    assert_non_null(mark_with(w, "Hello"));
    tr_node_delete(world, picture);
    run(w, "CreateText [string repeat {a } 1000] -anchor topleft -wrap 14");
    pass(w, 0.05);
    expect_nothing_covered(w, 1, (const char *[]){"new chat", NULL});
    assert_null(mark_with(w, "Hello"));
}

static void the_hint_and_the_help_start_with_the_scripts_keys(void **state)
{
    window *w = *state;
    w->width = 320, w->height = 568;
    run(w, "DescribeKey f Fire; DescribeKey g [string repeat {Grab it } 12]");
    w->console->hint_until = INFINITY;
    pass(w, 0.05);
    expect_nothing_covered(w, 0, (const char *[]){"Fire", "Grab it", NULL});
    w->console->hint_until = 0;
    key(w, "f1", true);
    expect_nothing_covered(w, 0, (const char *[]){"Fire", "Grab it", "close this", NULL});
    assert_true(mark_with(w, "Fire")->area.y < mark_with(w, "close this")->area.y);
}

static void keys_give_a_choice(void **state)
{
    window *w = *state;
    run(w, "quiz {ash birch cedar} {ash birch cedar} {ash birch cedar} {ash birch cedar}");
    edit(w, TR_TEXT_EDIT_SUBMIT);
    type(w, "w");
    type(w, " ");
    type(w, "4");
    expect_answers(w, "");
    type(w, "2");
    edit(w, TR_TEXT_EDIT_COMPLETE);
    edit(w, TR_TEXT_EDIT_SUBMIT);
    edit(w, TR_TEXT_EDIT_SUBMIT);
    edit(w, TR_TEXT_EDIT_OLDER);
    edit(w, TR_TEXT_EDIT_SUBMIT);
    edit(w, TR_TEXT_EDIT_CANCEL);
    expect_answers(w, "birch ash cedar {}");
}

static void a_walker_is_not_interrupted(void **state)
{
    window *w = *state;
    run(w, "SetWorld");
    key(w, "up", true);
    run(w, "quiz {ash birch}");
    key(w, "1", true);
    assert_true(tr_keypad_holds(&w->console->keypad, "up"));
    key(w, "enter", true);
    expect_answers(w, "");
    type(w, "2");
    expect_answers(w, "birch");
}

static void a_double_click_answers_one_question(void **state)
{
    window *w = *state;
    run(w, "quiz {ash birch} {ash birch}");
    click(w, "birch");
    click(w, "birch");
    expect_answers(w, "birch");
    pass(w, TR_DOUBLE_CLICK_SECONDS);
    click(w, "birch");
    expect_answers(w, "birch birch");
}

static void many_long_choices_come_in_pages(void **state)
{
    window *w = *state;
    w->width = 320, w->height = 480;
    run(w, "nine; for {set i 1} {$i <= 12} {incr i} { lappend many \"Number $i, [string repeat {and so on } 9]\" }");
    run(w, "quiz $many $many");
    for (int page = 0; page < 12 && !mark_with(w, "Number 12,"); page++) {
        expect_nothing_covered(w, 8, (const char *[]){"Which?", NULL});
        click(w, "More");
    }
    pass(w, TR_DOUBLE_CLICK_SECONDS);
    click(w, "Number 12,");
    assert_null(mark_with(w, "Number 12,"));
    edit(w, TR_TEXT_EDIT_END);
    edit(w, TR_TEXT_EDIT_LEFT);
    assert_non_null(mark_with(w, "Number 11,"));
    edit(w, TR_TEXT_EDIT_SUBMIT);
    run(w, "set answers [lmap answer $answers { lindex $answer 1 }]");
    expect_answers(w, "12, 11,");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(overlays_avoid_texts_and_a_caption),
        TEST(overlays_avoid_controls),
        TEST(an_overlay_gives_way_at_once_and_returns_late),
        TEST(a_background_is_no_obstacle_but_a_page_of_text_is),
        TEST(the_hint_and_the_help_start_with_the_scripts_keys),
        TEST(keys_give_a_choice),
        TEST(a_walker_is_not_interrupted),
        TEST(a_double_click_answers_one_question),
        TEST(many_long_choices_come_in_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
