/* What a host sends to a visitor who is not reading. */
#include "unit.h"

#include "server/host.h"

#include <unistd.h>

typedef struct {
    size_t backlog;
    int states;
} line;

static void count_states(void *context, const void *bytes, size_t size, bool binary)
{
    ((line *)context)->states += binary;
}

static size_t backlog_of(void *context)
{
    return ((line *)context)->backlog;
}

static int states_in_a_second(tr_host *host, tr_stage *stage, line *to, size_t backlog)
{
    *to = (line){backlog};
    for (int i = 0; i < 20; i++) {
        tr_stage_step(stage);
        tr_host_update(host, (double)stage->frame * 0.05);
    }
    return to->states;
}

static void state_waits_for_a_visitor_who_is_behind(void **state)
{
    const char hello[] = "{\"type\":\"hello\",\"version\":1}";
    line to = {0};
    tr_stage *stage = tr_stage_create("test");
    tr_store *store = tr_store_open(NULL, &(tr_error){0});
    tr_host *host = tr_host_create(&(tr_host_options){store, "", .open = true});
    tr_host_attach(host, stage);
    tr_stage_start(stage);
    tr_peer_receive(tr_host_connect(host, &(tr_peer_link){&to, count_states, backlog_of}, 0), hello, sizeof hello - 1,
                    false);
    for (int i = 0; i < 3000 && !states_in_a_second(host, stage, &to, 0); i++)
        usleep(10000);

    assert_int_not_equal(states_in_a_second(host, stage, &to, 512 << 10), 0);
    assert_int_equal(states_in_a_second(host, stage, &to, (512 << 10) + 1), 0);
    assert_int_not_equal(states_in_a_second(host, stage, &to, 0), 0);

    tr_host_attach(host, NULL);
    tr_host_destroy(host);
    tr_stage_destroy(stage);
    assert_true(tr_store_close(store, &(tr_error){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(state_waits_for_a_visitor_who_is_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
