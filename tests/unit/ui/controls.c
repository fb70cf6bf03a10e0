/* Working controls and objects by pointer, finger and keys, as the visitor of a host with a real script and layout. */
#include "../script_fixture.h"

#include "net/protocol/bytes.h"
#include "net/visitor/control_changes.h"
#include "platform/linux/offscreen.h"
#include "platform/linux/pango.h"
#include "render/renderer.h"
#include "scene/components/control.h"
#include "server/host.h"
#include "ui/controls/usable.h"
#include "ui/window/layout.h"

enum { WIDTH = 560, HEIGHT = 320, MOST_PASSES = 30000, FINGER = 10 };

static tr_renderer *renderer;

typedef struct {
    play play; /* its log has what the script has told the visitor */
    tr_store *store;
    tr_host *host;
    tr_peer *peer;
    tr_visitor *visitor;
    tr_viewpoint viewpoint;
    tr_console *console;
    tr_buffer heard;
    double now;
} desk;

static void send_to_visitor(void *context, const void *bytes, size_t size, bool binary)
{
    desk *d = context;
    tr_put_count(&d->heard, binary);
    tr_put_sized(&d->heard, bytes, size);
}

static void send_to_host(void *context, const void *bytes, size_t size, bool binary)
{
    tr_peer_receive(((desk *)context)->peer, bytes, size, binary);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void overhear(void *context, const tr_news *news)
{
    if (news->kind == TR_HEARD_TELL)
        tr_buffer_print(&((desk *)context)->play.log, "%s|", news->text);
}

static void draw(desk *d)
{
    tr_console_update(d->console, d->now);
    tr_shot shot = {tr_viewpoint_view(&d->viewpoint, d->visitor),
                    WIDTH,
                    HEIGHT,
                    TR_LOW_QUALITY,
                    .is_hurried = true,
                    .sharpness = 0.1};
    assert_true(
        tr_renderer_draw(renderer, tr_visitor_world(d->visitor), &shot, &(tr_render_counts){0}, &(tr_error){0}));
    tr_console_lay_out(d->console, &shot.view, WIDTH, HEIGHT, d->now);
}

static void pass(desk *d)
{
    d->now += 0.05;
    tr_host_before_frame(d->host);
    tr_stage_step(d->play.stage);
    tr_host_update(d->host, d->now);
    tr_reader in = tr_reader_of(d->heard.items, d->heard.count), message;
    for (uint64_t binary; tr_get_section(&in, &binary, &message);)
        assert_true(tr_visitor_receive(d->visitor, (const char *)message.at, tr_reader_left(&message), binary, d->now,
                                       &(tr_error){0}));
    d->heard.count = 0;
    tr_visitor_advance(d->visitor, d->now);
    tr_viewpoint_follow(&d->viewpoint, d->visitor, 0.05);
    tr_console_update(d->console, d->now);
}

/* The host speaks only once its store's thread has caught up. */
#define wait_until(d, condition)                       \
    do {                                               \
        for (int passes = 0; !(condition); passes++) { \
            assert_true(passes < MOST_PASSES);         \
            usleep(1000);                              \
            pass(d);                                   \
        }                                              \
        draw(d);                                       \
    } while (0)

#define expect_told(d, text)                                \
    do {                                                    \
        wait_until(d, (d)->play.log.count >= strlen(text)); \
        expect_log(&(d)->play, text);                       \
    } while (0)

static const char PRELUDE[] = "SetStage -size 560x320; SetCameraPosition 0 0 5\n"
                              "proc tell {args} { Tell all [join $args] }\n";

static void run_script(desk *d, const char *script)
{
    char *text = tr_format("%s%s", PRELUDE, script);
    open_script(&d->play, text);
    free(text);
    tr_host_attach(d->host, d->play.stage);
    begin(&d->play);
}

static void await_world(desk *d, uint64_t fresh_starts)
{
    wait_until(d, tr_console_visit(d->console)->presence == TR_PRESENT &&
                      tr_visitor_fresh_starts(d->visitor) > fresh_starts &&
                      tr_world_object_count(tr_visitor_world(d->visitor)) > 0);
    d->console->hint_until = 0;
    draw(d);
}

static desk *sit_down(void **state, const char *script)
{
    desk *d = *state = TR_NEW(desk);
    d->store = tr_store_open(NULL, &(tr_error){0});
    d->host = tr_host_create(&(tr_host_options){d->store, "", .open = true});
    run_script(d, script);
    d->peer = tr_host_connect(d->host, &(tr_peer_link){d, send_to_visitor, no_backlog}, 0);
    d->visitor = tr_visitor_create(&(tr_visitor_link){d, send_to_host, no_backlog}, &(tr_credentials){.name = "Kit"});
    d->viewpoint = tr_viewpoint_create();
    d->console = tr_console_create(d->visitor, &d->viewpoint, tr_renderer_panel(renderer), true, 0);
    d->console->overhear = overhear;
    d->console->context = d;
    tr_hud_begin(&d->console->hud, WIDTH, HEIGHT);
    tr_visitor_connected(d->visitor);
    await_world(d, 0);
    return d;
}

static void reload(desk *d, const char *script)
{
    play old = d->play;
    uint64_t fresh_starts = tr_visitor_fresh_starts(d->visitor);
    run_script(d, script);
    close_script(&old);
    await_world(d, fresh_starts);
}

static int leave(void **state)
{
    desk *d = *state;
    d->console->hud.panel.screen->viewer = (tr_screen_viewer){0};
    tr_console_destroy(d->console);
    tr_host_attach(d->host, NULL);
    finish(&d->play);
    tr_host_destroy(d->host);
    tr_visitor_destroy(d->visitor);
    assert_true(tr_store_close(d->store, &(tr_error){0}));
    free(d->heard.items);
    free(d);
    return 0;
}

/* A control's key is its variable, or a button's text. */
static tr_node control_in(const tr_world *world, const char *key)
{
    TR_EACH (node, *tr_world_controls(world))
        if (strcmp(tr_control_key(world, *node), key) == 0)
            return *node;
    fail_msg("there is no control for %s", key);
    return TR_WORLD;
}

static tr_screen_item place_of(const desk *d, const char *key)
{
    const tr_screen_item *item = tr_controls_item(d->console, control_in(tr_visitor_world(d->visitor), key));
    assert_non_null(item);
    return *item;
}

static const char *shown(const desk *d, const char *key)
{
    return tr_controls_value(d->console, control_in(tr_visitor_world(d->visitor), key));
}

static const char *hosts(const desk *d, const char *key)
{
    return tr_node_control(d->play.stage->world, control_in(d->play.stage->world, key))->value.bytes;
}

static void settle(desk *d)
{
    wait_until(d, !tr_visitor_is_settling(d->visitor));
}

static void take(desk *d, tr_input input)
{
    tr_console_take(d->console, &input, NULL, d->now);
    draw(d);
}

static tr_vec3 within(tr_area area, double share)
{
    return (tr_vec3){area.x + share * area.width, area.y + area.height / 2, 0};
}

static void press_at(desk *d, tr_vec3 at, double slop)
{
    take(d, (tr_input){TR_INPUT_BUTTON, .down = true, .button = TR_LEFT_BUTTON, .x = at.x, .y = at.y, .slop = slop});
}

static void drag_to(desk *d, tr_vec3 at)
{
    const tr_pointer *pointer = &d->console->pointer;
    take(d, (tr_input){TR_INPUT_DRAG, .x = at.x, .y = at.y, .dx = at.x - pointer->x, .dy = at.y - pointer->y});
}

static void release_at(desk *d, tr_vec3 at)
{
    take(d, (tr_input){TR_INPUT_BUTTON, .button = TR_LEFT_BUTTON, .x = at.x, .y = at.y});
}

static void click(desk *d, tr_area area)
{
    press_at(d, within(area, 0.5), 0);
    release_at(d, within(area, 0.5));
}

static void tap_key(desk *d, const char *key, bool shifted)
{
    tr_console_take(d->console, &(tr_input){TR_INPUT_KEY, .down = true, .shifted = shifted}, key, d->now);
    tr_console_take(d->console, &(tr_input){TR_INPUT_KEY}, key, d->now);
    draw(d);
}

#define tap_keys(d, ...)                                                      \
    for (const char **key = (const char *[]){__VA_ARGS__, NULL}; *key; key++) \
    tap_key(d, *key, false)

static void type(desk *d, const char *text)
{
    take(d, (tr_input){TR_INPUT_TEXT, .text = text});
}

static void edit(desk *d, tr_text_edit how)
{
    take(d, (tr_input){TR_INPUT_EDIT, .edit = how});
}

/* The names of what Tab comes to, until the focus leaves. */
static void expect_round(desk *d, bool backwards, const char *expected)
{
    const tr_focus *focus = &d->console->controls.focus;
    tr_buffer names = {0};
    for (tap_key(d, "tab", backwards); focus->control.key || focus->object; tap_key(d, "tab", backwards)) {
        char *name = focus->object ? tr_usable_name(tr_visitor_world(d->visitor), focus->object)
                                   : tr_copy_text(focus->control.key);
        tr_buffer_print(&names, "%s|", name);
        free(name);
        assert_true(names.count < 1000);
    }
    assert_string_equal(names.count ? names.items : "", expected);
    free(names.items);
}

static void a_slider_answers_before_the_host_and_keeps_its_press(void **state)
{
    desk *d = sit_down(state, "CreateSlider n 0 10 -step 1; CreateButton Done {tell done}\n"
                              "CreateCube 50 50 1; on mousedown {tell down}; on mouseup {tell up}");
    tr_view before = tr_viewpoint_view(&d->viewpoint, d->visitor);
    tr_area track = place_of(d, "n").track;
    press_at(d, within(track, 0.7), 0);
    assert_string_equal(shown(d, "n"), "7");
    assert_string_equal(hosts(d, "n"), "0");
    drag_to(d, within(track, 5));
    assert_string_equal(shown(d, "n"), "10");
    drag_to(d, (tr_vec3){20, 200, 0});
    assert_string_equal(shown(d, "n"), "0");
    drag_to(d, within(track, 0.3));
    release_at(d, (tr_vec3){within(track, 0.3).x, -50, 0});
    click(d, place_of(d, "Done").box);
    expect_told(d, "done|");
    assert_string_equal(hosts(d, "n"), "3");
    tr_view after = tr_viewpoint_view(&d->viewpoint, d->visitor);
    assert_true(tr_view_looks_same(&before, &after));
}

static void the_script_has_the_last_word_on_a_value(void **state)
{
    desk *d = sit_down(state, "CreateSlider n 0 10 -step 1; on change {value} { if {$value > 5} {set ::n 5} }");
    press_at(d, within(place_of(d, "n").track, 0.9), 0);
    release_at(d, within(place_of(d, "n").track, 0.9));
    assert_string_equal(shown(d, "n"), "9");
    settle(d);
    assert_string_equal(shown(d, "n"), "5");
}

static void a_press_counts_only_if_it_ends_on_a_control_that_may_be_worked(void **state)
{
    desk *d = sit_down(state, "CreateButton Go {tell go}; CreateButton Off {tell off} -enabled 0\n"
                              "CreateButton Boss {tell boss} -role admin; CreateToggle lit\n"
                              "on change {value} {tell lit $value}");
    tr_vec3 go = within(place_of(d, "Go").box, 0.5);
    press_at(d, go, 0);
    release_at(d, within(place_of(d, "lit").box, 0.5));
    press_at(d, go, 0);
    take(d, (tr_input){TR_INPUT_FOCUS_LOST});
    release_at(d, go);
    press_at(d, (tr_vec3){100, 100, 0}, 0);
    drag_to(d, go);
    release_at(d, go);
    click(d, place_of(d, "Off").box);
    click(d, place_of(d, "Boss").box);
    click(d, place_of(d, "lit").box);
    expect_told(d, "lit 1|");
    expect_round(d, false, "Go|lit|");
}

static tr_area option_of(const desk *d, const char *key, size_t index)
{
    tr_screen_item item = place_of(d, key);
    assert_true(index < item.option_count);
    return d->console->hud.panel.screen->layout.options.items[item.first_option + index];
}

static void choices_are_made_by_pointer_and_by_keys(void **state)
{
    desk *d = sit_down(state, "CreateChoice side {L R}; CreateChoice day {Monday Tuesday Wednesday Thursday Friday}\n"
                              "CreateCube 50 50 1; on mouseup {tell up}; on change {value} {tell $value}");
    click(d, option_of(d, "side", 1));
    click(d, place_of(d, "day").box);
    click(d, option_of(d, "day", 2));
    expect_told(d, "R|Wednesday|");
    click(d, place_of(d, "day").box);
    click(d, (tr_area){100, 100, 0, 0});
    assert_int_equal(d->console->controls.open_list, TR_WORLD);
    tap_keys(d, "tab", "left", "tab", "enter", "down", "escape", "enter", "end", "up", "enter");
    expect_told(d, "L|Thursday|");
}

static void keys_work_sliders_toggles_and_buttons(void **state)
{
    desk *d = sit_down(state, "CreateSlider n 0 100 -step 1; CreateToggle lit; CreateButton Go {tell $n $lit}\n"
                              "on keydown {key} {tell $key}");
    tap_keys(d, "tab", "end", "left", "pagedown", "up", "down", "down", "tab", "space", "tab", "enter", "escape",
             "space");
    expect_told(d, "tab|tab|tab|88 1|space|");
}

static void a_clicked_slider_takes_the_arrows_and_no_other_key(void **state)
{
    desk *d = sit_down(state, "CreateSlider n 0 10 -step 1");
    click(d, place_of(d, "n").track);
    assert_false(d->console->controls.focus.is_shown);
    tap_keys(d, "right", "right");
    assert_string_equal(shown(d, "n"), "7");
    assert_true(d->console->controls.focus.is_shown);
    tap_keys(d, "enter");
    assert_int_equal(d->console->typing, TR_TYPING_CHAT);
}

static void a_clicked_slider_leaves_a_game_its_arrows(void **state)
{
    desk *d = sit_down(state, "CreateSlider n 0 10 -step 1; on keydown {key} {tell $key $n}");
    click(d, place_of(d, "n").track);
    tap_keys(d, "right");
    expect_told(d, "right 5|");
}

static void select_by(desk *d, tr_text_edit how)
{
    take(d, (tr_input){TR_INPUT_EDIT, .edit = how, .shifted = true});
}

static void typing_replaces_what_is_selected_in_a_field(void **state)
{
    desk *d = sit_down(state, "set words {one two café}; CreateField words");
    tap_keys(d, "tab");
    select_by(d, TR_TEXT_EDIT_LEFT);
    select_by(d, TR_TEXT_EDIT_LEFT);
    assert_int_equal(d->console->hud.panel.screen->viewer.caret, strlen("one two ca"));
    assert_int_equal(d->console->hud.panel.screen->viewer.selection, strlen("one two café"));
    type(d, "t");
    assert_string_equal(shown(d, "words"), "one two cat");
    select_by(d, TR_TEXT_EDIT_WORD_LEFT);
    edit(d, TR_TEXT_EDIT_LEFT);
    select_by(d, TR_TEXT_EDIT_HOME);
    edit(d, TR_TEXT_EDIT_BACKSPACE);
    assert_string_equal(shown(d, "words"), "cat");
    edit(d, TR_TEXT_EDIT_SELECT_ALL);
    type(d, "dog");
    edit(d, TR_TEXT_EDIT_CANCEL);
    wait_until(d, strcmp(hosts(d, "words"), "dog") == 0);

    press_at(d, within(place_of(d, "words").box, 0.9), 0);
    drag_to(d, within(place_of(d, "words").box, 0.5));
    release_at(d, within(place_of(d, "words").box, 0.01));
    type(d, "hen");
    assert_string_equal(shown(d, "words"), "hen");
}

static void a_held_arrow_repeats(void **state)
{
    desk *d = sit_down(state, "CreateSlider n 0 5 -step 1");
    tap_keys(d, "tab");
    tr_console_take(d->console, &(tr_input){TR_INPUT_KEY, .down = true}, "right", d->now);
    assert_string_equal(shown(d, "n"), "1");
    wait_until(d, strcmp(hosts(d, "n"), "5") == 0);
}

static void the_echo_of_a_field_undoes_no_letter(void **state)
{
    desk *d = sit_down(state, "set words {}; CreateField words; CreateButton Go {tell $words; set words {}}");
    click(d, place_of(d, "words").box);
    assert_true(tr_console_is_typing(d->console));
    for (const char *at = "[exit] $x"; *at; at++) {
        type(d, (char[]){*at, '\0'});
        pass(d);
    }
    edit(d, TR_TEXT_EDIT_BACKSPACE);
    edit(d, TR_TEXT_EDIT_HOME);
    type(d, "né\n");
    settle(d);
    type(d, "{");
    edit(d, TR_TEXT_EDIT_COMPLETE);
    assert_false(tr_console_is_typing(d->console));
    tap_keys(d, "enter");
    tap_key(d, "tab", true);
    expect_told(d, "né {[exit] $|");
    wait_until(d, !*shown(d, "words"));
    edit(d, TR_TEXT_EDIT_CANCEL);
    assert_false(tr_console_is_typing(d->console));
}

static void a_reload_loses_neither_a_held_slider_nor_half_a_word(void **state)
{
    static const char SCRIPT[] = "CreateSlider n 0 10 -step 1; CreateField words";
    desk *d = sit_down(state, SCRIPT);
    press_at(d, within(place_of(d, "n").track, 0.6), 0);
    settle(d);
    reload(d, "CreateField words; CreateToggle new; CreateSlider n 0 10 -step 1");
    wait_until(d, strcmp(hosts(d, "n"), "6") == 0);
    drag_to(d, within(place_of(d, "n").track, 0.8));
    release_at(d, within(place_of(d, "n").track, 0.8));
    wait_until(d, strcmp(hosts(d, "n"), "8") == 0);

    click(d, place_of(d, "words").box);
    type(d, "pendu");
    settle(d);
    reload(d, SCRIPT);
    type(d, "lum");
    settle(d);
    assert_string_equal(hosts(d, "words"), "pendulum");
    reload(d, "CreateToggle other");
    wait_until(d, !tr_console_is_typing(d->console));
}

static void a_long_panel_scrolls_by_finger_wheel_and_focus(void **state)
{
    desk *d = sit_down(state, "for {set i 0} {$i < 30} {incr i} { CreateSlider n$i 0 10 -step 1 }");
    tr_vec3 at = within(place_of(d, "n3").track, 0.5), above = {at.x + 5, at.y - 100, 0};
    press_at(d, at, FINGER);
    drag_to(d, above);
    release_at(d, above);
    assert_string_equal(shown(d, "n3"), "0");
    assert_float_equal(within(place_of(d, "n3").track, 0.5).y, above.y, 1);

    press_at(d, above, FINGER);
    drag_to(d, within(place_of(d, "n3").track, 0.9));
    release_at(d, within(place_of(d, "n3").track, 0.9));
    assert_string_equal(shown(d, "n3"), "9");

    take(d, (tr_input){TR_INPUT_WHEEL, .dy = 50});
    assert_float_equal(within(place_of(d, "n3").track, 0.5).y, at.y, 1);
    assert_float_equal(place_of(d, "n29").visible.height, 0, 0);
    tap_key(d, "tab", true);
    assert_float_equal(place_of(d, "n29").visible.height, place_of(d, "n29").area.height, 0.01);
}

static void the_focus_visits_only_what_can_be_seen_and_used(void **state)
{
    desk *d = sit_down(state, "CreateButton Go {}\n"
                              "CreateCube 0.5 0.5 0.5 -at {1.5 0 0} -name lever -label {Pull me}\n"
                              "CreateCube 0.5 0.5 0.5 -at {-1.5 0 0} -name crate -draggable level\n"
                              "CreateCube 0.5 0.5 0.5 -at {0 1.5 0} -tag door\n"
                              "CreateCube 1 1 0.1 -at {0 0 1} -name wall\n"
                              "CreateCube 0.5 0.5 0.5 -name walled -tag door\n"
                              "CreateCube 0.5 0.5 0.5 -at {0 0 9} -name behind -tag door\n"
                              "CreateCube 0.5 0.5 0.5 -at {0 -1.5 0} -name hidden -tag door -visible 0\n"
                              "CreateText Again -name again -anchor top; CreateText Score -anchor left\n"
                              "foreach each {lever again @door} { on mouseup -object $each {tell used} }");
    expect_round(d, false, "Go|Again|crate|door|Pull me|");
    expect_round(d, true, "Pull me|door|crate|Again|Go|");
}

static void an_object_with_no_name_is_called_by_its_shape(void **state)
{
    desk *d = sit_down(state, "CreateCube 1 1 1 -at {-2 0 0}; CreateSphere 0.5; CreateCylinder 0 0.5 1 -at {2 0 0}\n"
                              "on mouseup {object} {}");
    expect_round(d, false, "cube|sphere|cylinder|");
}

static void enter_clicks_the_focused_object(void **state)
{
    desk *d = sit_down(state, "CreateCube 1 1 1 -name box\n"
                              "foreach event {mouseenter mousedown mouseup mouseleave} {\n"
                              "    on $event -object box [list tell $event]\n"
                              "}");
    tap_keys(d, "tab", "enter", "escape");
    expect_told(d, "mouseenter|mousedown|mouseup|mouseleave|");
    tap_keys(d, "enter");
    assert_int_equal(d->console->typing, TR_TYPING_CHAT);
}

static void arrows_drag_and_escape_puts_back(void **state)
{
    desk *d = sit_down(
        state, "CreateSphere 0.2 -name ball -draggable view\n"
               "on drop -object ball { tell {*}[lmap n [GetObjectPosition ball] {format %.1f [expr {abs($n)}]}] }");
    tap_keys(d, "tab", "enter", "right", "right", "up", "escape");
    expect_told(d, "0.0 0.0 0.0|");
    /* An arrow is a fortieth of the picture, which is 5.8 m high there. */
    tap_keys(d, "right", "right", "right", "right", "up", "up", "enter");
    expect_told(d, "0.6 0.3 0.0|");
}

static void a_game_still_hears_every_key(void **state)
{
    desk *d = sit_down(state, "CreateCube 1 1 1 -name box; on mouseup -object box {tell clicked}\n"
                              "on keydown {key} {tell $key}");
    tap_keys(d, "tab", "enter");
    expect_told(d, "tab|enter|clicked|");
    tap_keys(d, "space", "enter", "tab", "left", "enter", "tab", "escape");
    expect_told(d, "space|enter|tab|left|enter|tab|escape|");
}

static void a_walker_opens_a_door_and_still_jumps(void **state)
{
    desk *d = sit_down(state, "SetWorld -spawn {0 0 4}; CreateCube 60 0.2 60 -at {0 -0.1 0} -solid 1\n"
                              "CreateCube 1 2 0.1 -at {1 1 0} -tag door; on mouseup -object @door {tell opened}\n"
                              "on keydown {key} {tell $key}");
    wait_until(d, tr_visitor_avatar(d->visitor) && tr_console_visit(d->console)->walks);
    tap_keys(d, "tab", "space", "enter", "escape");
    expect_told(d, "tab|space|opened|escape|");
}

static void no_crowd_of_scenery_hides_what_the_script_singles_out(void **state)
{
    desk *d =
        sit_down(state, "for {set i 0} {$i < 300} {incr i} {\n"
                        "    CreateCube 0.05 0.05 0.05 -at [list [expr {$i % 20 * -0.1}] [expr {$i / 20 * 0.1}] 0]\n"
                        "}\n"
                        "CreateCube 1 1 1 -at {5 0 -20} -name bell; on mouseup -object bell {tell rung}\n"
                        "on mousedown {object} {}");
    tap_keys(d, "tab", "enter");
    expect_told(d, "rung|");
    assert_int_equal(d->console->controls.focus.objects.count, TR_MOST_FOCUS_STOPS);
}

static void a_gamepad_moves_the_focus_and_works_controls(void **state)
{
    desk *d = sit_down(state, "CreateButton Go {tell $n}; CreateSlider n 0 10 -step 1");
    tap_keys(d, "pad-rb", "pad-rb", "pad-right", "pad-right", "pad-lb", "pad-a", "pad-b");
    expect_told(d, "2|");
    assert_null(d->console->controls.focus.control.key);
}

static void tab_is_left_to_a_script_that_names_it(void **state)
{
    desk *d = sit_down(state, "CreateButton Go {}; DescribeKey tab Scores; on keydown {key} {}");
    expect_round(d, false, "");
    expect_round(d, true, "Go|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_slider_answers_before_the_host_and_keeps_its_press, leave),
        cmocka_unit_test_teardown(the_script_has_the_last_word_on_a_value, leave),
        cmocka_unit_test_teardown(a_press_counts_only_if_it_ends_on_a_control_that_may_be_worked, leave),
        cmocka_unit_test_teardown(choices_are_made_by_pointer_and_by_keys, leave),
        cmocka_unit_test_teardown(keys_work_sliders_toggles_and_buttons, leave),
        cmocka_unit_test_teardown(a_clicked_slider_takes_the_arrows_and_no_other_key, leave),
        cmocka_unit_test_teardown(a_clicked_slider_leaves_a_game_its_arrows, leave),
        cmocka_unit_test_teardown(typing_replaces_what_is_selected_in_a_field, leave),
        cmocka_unit_test_teardown(a_held_arrow_repeats, leave),
        cmocka_unit_test_teardown(the_echo_of_a_field_undoes_no_letter, leave),
        cmocka_unit_test_teardown(a_reload_loses_neither_a_held_slider_nor_half_a_word, leave),
        cmocka_unit_test_teardown(a_long_panel_scrolls_by_finger_wheel_and_focus, leave),
        cmocka_unit_test_teardown(the_focus_visits_only_what_can_be_seen_and_used, leave),
        cmocka_unit_test_teardown(an_object_with_no_name_is_called_by_its_shape, leave),
        cmocka_unit_test_teardown(enter_clicks_the_focused_object, leave),
        cmocka_unit_test_teardown(arrows_drag_and_escape_puts_back, leave),
        cmocka_unit_test_teardown(a_game_still_hears_every_key, leave),
        cmocka_unit_test_teardown(a_walker_opens_a_door_and_still_jumps, leave),
        cmocka_unit_test_teardown(no_crowd_of_scenery_hides_what_the_script_singles_out, leave),
        cmocka_unit_test_teardown(a_gamepad_moves_the_focus_and_works_controls, leave),
        cmocka_unit_test_teardown(tab_is_left_to_a_script_that_names_it, leave),
    };
    tr_offscreen *offscreen = tr_offscreen_create(&(tr_error){0});
    TR_REQUIRE(offscreen);
    renderer = tr_renderer_create(tr_pango_typesetter());
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_renderer_destroy(renderer);
    tr_offscreen_destroy(offscreen);
    tr_script_shut_down();
    return failures;
}
