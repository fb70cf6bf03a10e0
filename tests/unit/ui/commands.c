/* What a window does with commands, answers and clicks, and what it says of them. */
#include "../unit.h"

#include "net/protocol/bytes.h"
#include "scene/transform.h"
#include "server/host.h"
#include "ui/console_state.h"

#include <unistd.h>

typedef struct {
    tr_stage *stage;
    tr_store *store;
    tr_host *host;
    tr_peer *peer;
    tr_visitor *visitor;
    tr_viewpoint viewpoint;
    tr_console *console;
    tr_buffer heard, all_text;
    double now;
} window;

static void send_to_visitor(void *context, const void *bytes, size_t size, bool binary)
{
    window *w = context;
    tr_put_count(&w->heard, binary);
    tr_put_sized(&w->heard, bytes, size);
    if (!binary)
        tr_buffer_append(&w->all_text, bytes, size);
}

static void send_to_host(void *context, const void *bytes, size_t size, bool binary)
{
    tr_peer_receive(((window *)context)->peer, bytes, size, binary);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void pass(window *w)
{
    w->now += 0.05;
    tr_stage_step(w->stage);
    tr_host_update(w->host, w->now);
    tr_reader in = tr_reader_of(w->heard.items, w->heard.count), message;
    for (uint64_t binary; tr_get_section(&in, &binary, &message);)
        assert_true(tr_visitor_receive(w->visitor, (const char *)message.at, tr_reader_left(&message), binary, w->now,
                                       &(tr_error){0}));
    w->heard.count = 0;
    tr_visitor_advance(w->visitor, w->now);
    tr_console_update(w->console, w->now);
}

static int set_up(void **state)
{
    window *w = *state = TR_NEW(window);
    w->stage = tr_stage_create("test");
    tr_world_rules rules = w->stage->rules;
    rules.build = TR_EVERYONE_BUILDS;
    assert_true(tr_stage_set_rules(w->stage, &rules, &(tr_error){0}));
    w->store = tr_store_open(NULL, &(tr_error){0});
    w->host = tr_host_create(&(tr_host_options){w->store, "", .alone = true});
    tr_host_attach(w->host, w->stage);
    w->peer = tr_host_connect(w->host, &(tr_peer_link){w, send_to_visitor, no_backlog}, 0);
    w->visitor = tr_visitor_create(&(tr_visitor_link){w, send_to_host, no_backlog, .world = w->stage->world},
                                   &(tr_credentials){0});
    w->viewpoint = tr_viewpoint_create();
    w->console = tr_console_create(w->visitor, &w->viewpoint, (tr_panel){0}, true, 0);
    tr_visitor_connected(w->visitor);
    tr_stage_start(w->stage);
    for (int i = 0; i < 5; i++)
        pass(w);
    return 0;
}

static int tear_down(void **state)
{
    window *w = *state;
    tr_console_destroy(w->console);
    tr_host_attach(w->host, NULL);
    tr_host_destroy(w->host);
    tr_visitor_destroy(w->visitor);
    tr_stage_destroy(w->stage);
    assert_true(tr_store_close(w->store, &(tr_error){0}));
    free(w->heard.items);
    free(w->all_text.items);
    free(w);
    return 0;
}

static const char *outcome(window *w)
{
    for (int i = 0; i < 30000 && tr_visitor_pending(w->visitor); i++) {
        usleep(1000);
        pass(w);
    }
    return w->console->outcome;
}

static void each_success_has_its_own_words(void **state)
{
    window *w = *state;
    tr_node_set_position(w->stage->world, tr_visitor_avatar(w->visitor), (tr_vec3){200, 0, 200});
    assert_true(tr_console_command(w->console, "/claim"));
    assert_string_equal(outcome(w), "This plot is yours");
    tr_build_spec cube = {.what = "cube", .given = TR_BUILD_AT, .at = {203, 0, 203}};
    assert_true(tr_send_request(w->visitor, "build", 0, &cube, NULL, &(tr_error){0}));
    assert_string_equal(outcome(w), "Saved");
    assert_true(tr_console_command(w->console, "/undo"));
    assert_string_equal(outcome(w), "Undone: building the cube");
    assert_true(tr_console_command(w->console, "/redo"));
    assert_string_equal(outcome(w), "Redone: building the cube");
    assert_true(tr_console_command(w->console, "/unclaim"));
    assert_string_equal(outcome(w), "This plot is free again");
}

static void color_says_that_it_is_for_building(void **state)
{
    window *w = *state;
    assert_false(tr_console_command(w->console, "/color teal"));
    tr_visitor_say(w->visitor, "/color teal");
    pass(w);
    pass(w);
    assert_non_null(strstr(w->all_text.items, "/color works only while you build"));
}

static void wait_for(window *w, double seconds)
{
    for (double end = w->now + seconds; w->now < end;)
        pass(w);
}

static void tap(window *w, const char *key)
{
    tr_console_take(w->console, &(tr_input){TR_INPUT_KEY, .down = true}, key, w->now);
    tr_console_take(w->console, &(tr_input){TR_INPUT_KEY}, key, w->now);
}

static void type(window *w, const char *text)
{
    tr_console_take(w->console, &(tr_input){TR_INPUT_TEXT, .text = text}, NULL, w->now);
}

static void enter(window *w)
{
    tr_console_take(w->console, &(tr_input){TR_INPUT_EDIT, .edit = TR_TEXT_EDIT_SUBMIT}, NULL, w->now);
    wait_for(w, 0.1);
}

static tr_user *me(const window *w)
{
    return tr_stage_user(w->stage, TR_LOCAL_USER);
}

static tr_question *ask(window *w, const char *text)
{
    tr_question *question = tr_stage_ask(w->stage, me(w), text, "");
    wait_for(w, 0.1);
    return question;
}

static const char *last_entry(const window *w)
{
    const tr_chat_log *log = &w->console->log;
    return log->entries.count ? log->entries.items[log->entries.count - 1].text : "";
}

static void typing_outlasts_its_question(void **state)
{
    window *w = *state;
    tr_question *first = ask(w, "Who?");
    type(w, "Wal");
    tr_stage_withdraw_question(w->stage, me(w));
    wait_for(w, 10);
    assert_true(tr_console_is_typing(w->console));
    assert_string_equal(tr_console_question_note(w->console), "This question has been withdrawn.");
    type(w, "d");
    tr_question *again = ask(w, "Who?");
    type(w, "o");
    enter(w);
    assert_string_equal(again->answer, "Waldo");
    assert_false(tr_console_is_typing(w->console));
    tr_question_free(first);
    tr_question_free(again);
}

static void an_answer_never_goes_to_another_question(void **state)
{
    window *w = *state;
    tr_question *first = ask(w, "Who?");
    type(w, "Wal");
    tr_question *second = ask(w, "Where?");
    assert_non_null(strstr(last_entry(w), "your answer was not sent: Wal"));
    assert_string_equal(w->console->question.answer.text, "");
    tr_stage_withdraw_question(w->stage, me(w));
    wait_for(w, 3);
    assert_false(tr_console_is_typing(w->console));
    tr_question_free(first);
    tr_question_free(second);
}

static tr_node build_numbered(const window *w, uint64_t id)
{
    TR_EACH_CHILD (node, w->stage->world, TR_WORLD)
        if (tr_node_build(w->stage->world, node) == id)
            return node;
    return TR_WORLD;
}

static void click(window *w, int button, tr_node build)
{
    tr_console_click_to_build(w->console, button, build);
}

static void a_double_click_builds_once(void **state)
{
    window *w = *state;
    tap(w, "b");
    click(w, TR_LEFT_BUTTON, TR_WORLD);
    wait_for(w, 0.3);
    w->console->now += 2; /* a slow frame keeps the second half waiting */
    click(w, TR_LEFT_BUTTON, TR_WORLD);
    outcome(w);
    assert_int_equal(tr_store_count(w->store).builds, 1);
    wait_for(w, 1);
    click(w, TR_LEFT_BUTTON, TR_WORLD);
    outcome(w);
    assert_int_equal(tr_store_count(w->store).builds, 2);
}

static void nothing_is_built_twice_in_one_place(void **state)
{
    window *w = *state;
    tap(w, "b");
    tr_console_choose(w->console, (int)(tr_catalogue_find("teleport") - TR_CATALOGUE));
    enter(w);
    tr_node_set_position(w->stage->world, tr_visitor_avatar(w->visitor), (tr_vec3){30, 0, 0});
    tap(w, "p");
    tap(w, "p");
    outcome(w);
    wait_for(w, 3);
    tap(w, "p");
    assert_string_equal(outcome(w), "That is built there already.");
    assert_int_equal(tr_store_count(w->store).builds, 1);
}

/* By a right-click, with the palette closed. */
static void take_up_new(window *w, const char *what)
{
    tr_build_spec spec = {.what = what, .given = TR_BUILD_AT, .at = {9, 0, 9}};
    assert_true(tr_send_request(w->visitor, "build", 0, &spec, NULL, &(tr_error){0}));
    outcome(w);
    click(w, TR_RIGHT_BUTTON, build_numbered(w, 1));
    assert_int_equal(w->console->build_tool.selected, 1);
}

static void only_a_builds_own_details_are_offered(void **state)
{
    window *w = *state;
    take_up_new(w, "wall");
    assert_false(tr_build_tool_takes(&w->console->build_tool, TR_DETAIL_TEXT));
    assert_false(tr_build_tool_takes(&w->console->build_tool, TR_DETAIL_DESTINATION));
    tap(w, "escape");
    assert_false(w->console->build_tool.is_active);
}

static void a_refused_change_comes_back_into_hand(void **state)
{
    window *w = *state;
    take_up_new(w, "wall");
    tap(w, "x");
    assert_true(tr_console_command(w->console, "/scale 30 1 1"));
    tap(w, "p");
    const char *refusal = outcome(w);
    assert_non_null(strstr(refusal, "at most 100 m"));
    assert_true(tr_console_command(w->console, "/scale 2 1 1"));
    tap(w, "p");
    assert_string_equal(outcome(w), "Saved");
    assert_float_equal(tr_node_pose(w->stage->world, build_numbered(w, 1))->position.y, 0.25, 1e-6);
}

static void a_change_outlasts_its_object_or_is_explained(void **state)
{
    window *w = *state;
    take_up_new(w, "wall");
    tap(w, "x");
    tr_node_delete(w->stage->world, build_numbered(w, 1)); /* the host puts it back, as after a reload */
    tr_console_update(w->console, w->now);
    wait_for(w, 10);
    assert_int_equal(w->console->build_tool.original, build_numbered(w, 1));
    assert_true(w->console->build_tool.spec.given);
    assert_true(tr_send_request(w->visitor, "delete", 1, NULL, NULL, &(tr_error){0}));
    outcome(w);
    wait_for(w, 10);
    assert_non_null(strstr(last_entry(w), "Your change was not saved: that build has gone"));
    assert_false(w->console->build_tool.is_active);
}

static void escape_closes_what_is_on_top(void **state)
{
    window *w = *state;
    tr_console *c = w->console;
    tap(w, "b");
    tap(w, "f1");
    c->link = tr_copy_text("http://example.test/");
    const char *const in_order[] = {"refuse_link", "help", "stop_building"};
    for (size_t i = 0; i < TR_COUNT(in_order); i++) {
        assert_string_equal(tr_action_for_key(c, "escape")->id, in_order[i]);
        tap(w, "escape");
    }
    assert_null(tr_action_for_key(c, "escape"));
    assert_false(c->build_tool.is_active);
}

static void an_action_is_done_only_where_it_applies(void **state)
{
    tr_console *c = ((window *)*state)->console;
    assert_false(tr_console_act(c, "grid"));
    assert_true(tr_console_act(c, "build"));
    assert_true(tr_console_act(c, "grid"));
    assert_false(c->build_tool.snaps);
    assert_true(tr_console_act(c, "chat"));
    assert_false(tr_console_act(c, "grid"));
    assert_false(tr_console_hold(c, "jump", true));
    assert_true(tr_console_act(c, "cancel"));
    assert_true(tr_console_hold(c, "jump", true));
    assert_true(tr_keypad_holds(&c->keypad, "space"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_success_has_its_own_words, set_up, tear_down),
        cmocka_unit_test_setup_teardown(color_says_that_it_is_for_building, set_up, tear_down),
        cmocka_unit_test_setup_teardown(typing_outlasts_its_question, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_answer_never_goes_to_another_question, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_double_click_builds_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(nothing_is_built_twice_in_one_place, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_a_builds_own_details_are_offered, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_refused_change_comes_back_into_hand, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_change_outlasts_its_object_or_is_explained, set_up, tear_down),
        cmocka_unit_test_setup_teardown(escape_closes_what_is_on_top, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_action_is_done_only_where_it_applies, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
