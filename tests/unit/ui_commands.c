/* What a window says of the commands that are typed in it. */
#include "unit.h"

#include "host/host.h"
#include "scene/transform.h"
#include "ui/console_state.h"
#include "wire/bytes.h"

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
    w->peer = tr_host_meet(w->host, &(tr_peer_link){w, send_to_visitor, no_backlog}, 0);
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
    assert_string_equal(outcome(w), "Undone");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_success_has_its_own_words),
        cmocka_unit_test(color_says_that_it_is_for_building),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
