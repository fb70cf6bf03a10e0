/* Drags between a host and a visitor, on a clock of the test's own. */
#include "script_fixture.h"

#include "net/protocol/bytes.h"
#include "net/visitor/dragging.h"
#include "scene/components/name.h"
#include "server/host.h"
#include "stage/dragging.h"
#include "ui/actions.h"

enum { PASSES_A_SECOND = 20, MOST_PASSES = 30000 };

#define assert_near(value, expected) assert_float_equal(value, expected, 1e-4)

typedef struct {
    play play;
    tr_store *store;
    tr_host *host;
    tr_peer *peer;
    tr_visitor *visitor;
    tr_buffer heard;
    bool is_silent; /* what the visitor sends is lost */
    double now;
} visit;

static void send_to_visitor(void *context, const void *bytes, size_t size, bool binary)
{
    visit *v = context;
    tr_put_count(&v->heard, binary);
    tr_put_sized(&v->heard, bytes, size);
}

static void send_to_host(void *context, const void *bytes, size_t size, bool binary)
{
    const visit *v = context;
    if (!v->is_silent)
        tr_peer_receive(v->peer, bytes, size, binary);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void pass(visit *v, int passes)
{
    while (passes--) {
        v->now += 1.0 / PASSES_A_SECOND;
        tr_host_before_frame(v->host);
        tr_stage_step(v->play.stage);
        tr_host_update(v->host, v->now);
        tr_reader in = tr_reader_of(v->heard.items, v->heard.count), message;
        for (uint64_t binary; tr_get_section(&in, &binary, &message);)
            assert_true(tr_visitor_receive(v->visitor, (const char *)message.at, tr_reader_left(&message), binary,
                                           v->now, &(tr_error){0}));
        v->heard.count = 0;
        tr_visitor_advance(v->visitor, v->now);
    }
}

/* The host speaks only once its store's thread has caught up. */
#define wait_until(v, condition)                       \
    do {                                               \
        for (int passes = 0; !(condition); passes++) { \
            assert_true(passes < MOST_PASSES);         \
            usleep(1000);                              \
            pass(v, 1);                                \
        }                                              \
    } while (0)

static tr_node piece_in(const tr_world *world)
{
    return tr_find_child(world, TR_WORLD, "piece");
}

static double hosts_x(const visit *v)
{
    return tr_dragged_position(v->play.stage->world, piece_in(v->play.stage->world)).x;
}

static double shown_x(const visit *v)
{
    return tr_dragged_position(tr_visitor_world(v->visitor), piece_in(tr_visitor_world(v->visitor))).x;
}

/* A piece that is dropped short of x=5 takes two seconds to go back to the origin. */
static int join(void **state)
{
    visit *v = *state = TR_NEW(visit);
    v->store = tr_store_open(NULL, &(tr_error){0});
    v->host = tr_host_create(&(tr_host_options){v->store, "", .open = true});
    open_script(&v->play, "SetTempo 20; CreateCube 1 1 1 -name piece -draggable view\n"
                          "on drop {point} { if {[lindex $point 0] < 5} { AnimateObject piece -at {0 0 0} -over 2 } }\n"
                          "on wheel { SetStage -orbit 0 }");
    tr_host_attach(v->host, v->play.stage);
    begin(&v->play);
    v->peer = tr_host_connect(v->host, &(tr_peer_link){v, send_to_visitor, no_backlog}, 0);
    v->visitor = tr_visitor_create(&(tr_visitor_link){v, send_to_host, no_backlog}, &(tr_credentials){.name = "Kit"});
    tr_visitor_connected(v->visitor);
    wait_until(v, piece_in(tr_visitor_world(v->visitor)));
    return 0;
}

static int leave(void **state)
{
    visit *v = *state;
    tr_host_attach(v->host, NULL);
    finish(&v->play);
    tr_host_destroy(v->host);
    tr_visitor_destroy(v->visitor);
    assert_true(tr_store_close(v->store, &(tr_error){0}));
    free(v->heard.items);
    free(v);
    return 0;
}

static void press(visit *v)
{
    tr_visitor_grab(v->visitor, piece_in(tr_visitor_world(v->visitor)), (tr_vec3){shown_x(v), 0, 0});
    pass(v, 2);
}

static void drag_to(visit *v, double x)
{
    tr_visitor_drag(v->visitor, (tr_drag_points){{x, 0, 0}, {x, 0, 0}});
    pass(v, 2);
}

static void let_go(visit *v)
{
    tr_visitor_drop(v->visitor);
    pass(v, 2);
}

static void holding_still_keeps_an_object_but_ten_seconds_of_silence_drop_it(void **state)
{
    visit *v = *state;
    press(v);
    drag_to(v, 3);
    pass(v, 30 * PASSES_A_SECOND);
    assert_near(hosts_x(v), 3);
    drag_to(v, 4);
    v->is_silent = true;
    pass(v, 9 * PASSES_A_SECOND);
    assert_near(hosts_x(v), 4);
    pass(v, 2 * PASSES_A_SECOND);
    assert_int_equal(v->play.stage->holds.count, 0);
    assert_true(hosts_x(v) < 3);
}

static void a_press_that_does_not_move_leaves_a_timed_motion_running(void **state)
{
    visit *v = *state;
    press(v);
    drag_to(v, 4);
    let_go(v);
    press(v);
    assert_true(hosts_x(v) > 1);
    pass(v, 2 * PASSES_A_SECOND);
    assert_int_equal(v->play.stage->holds.count, 1);
    assert_near(hosts_x(v), 0);
    wait_until(v, fabs(shown_x(v)) < 1e-3);
}

static void the_first_move_ends_a_timed_motion(void **state)
{
    visit *v = *state;
    press(v);
    drag_to(v, 4);
    let_go(v);
    press(v);
    drag_to(v, 6);
    assert_near(hosts_x(v), 6);
    assert_near(shown_x(v), 6);
    let_go(v);
    assert_near(hosts_x(v), 6);
}

static void the_help_offers_no_drag_to_look_once_the_view_is_locked(void **state)
{
    visit *v = *state;
    tr_viewpoint viewpoint = tr_viewpoint_create();
    tr_console *console = tr_console_create(v->visitor, &viewpoint, (tr_panel){0}, true, v->now);
    assert_true(tr_console_conditions(console) & TR_IF_MAY_LOOK);
    tr_visitor_turn_wheel(v->visitor, 1);
    wait_until(v, tr_world_get_settings(tr_visitor_world(v->visitor))->locks_view);
    assert_false(tr_console_conditions(console) & TR_IF_MAY_LOOK);
    tr_console_destroy(console);
}

static void each_user_has_their_own_hold_whatever_the_order_of_their_grabs(void **state)
{
    static const tr_user_id ids[] = {5, 9, 2, 7, 3};
    play p = {0};
    start(&p, "on drag {point} {}");
    for (size_t i = 0; i < TR_COUNT(ids); i++)
        tr_stage_grab(p.stage, admit(&p, ids[i], "Kit"), TR_WORLD, (tr_vec3){(double)ids[i], 0, 0}, TR_ZERO);
    tr_stage_drop(p.stage, tr_stage_user(p.stage, 5));
    step(&p, 1);
    assert_null(tr_stage_hold_of(p.stage, 5));
    for (size_t i = 1; i < TR_COUNT(ids); i++)
        assert_near(tr_stage_hold_of(p.stage, ids[i])->grabbed.x, (double)ids[i]);
    finish(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(holding_still_keeps_an_object_but_ten_seconds_of_silence_drop_it, join, leave),
        cmocka_unit_test_setup_teardown(a_press_that_does_not_move_leaves_a_timed_motion_running, join, leave),
        cmocka_unit_test_setup_teardown(the_first_move_ends_a_timed_motion, join, leave),
        cmocka_unit_test_setup_teardown(the_help_offers_no_drag_to_look_once_the_view_is_locked, join, leave),
        cmocka_unit_test(each_user_has_their_own_hold_whatever_the_order_of_their_grabs),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
