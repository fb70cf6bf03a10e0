/* Both ends in one loop, on loopback: crowds, backlogs and assets. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for nftw */
#include "unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "load/content.h"
#include "net/socket/socket.h"

#include <ftw.h>
#include <stdio.h>

typedef struct {
    tr_loop *loop;
    const char *url;
    char cache[32];
    tr_socket *latest;
    int accepted, heard, closed, served, fetched, failed;
    bool refusing;
} fixture;

static const char ASSET[] = "the asset's bytes";

static void count_message(void *owner, const char *bytes, size_t size, bool binary)
{
    ((fixture *)owner)->heard++;
}

static void count_closing(void *owner, const char *why)
{
    ((fixture *)owner)->closed++;
}

static bool admit(void *context, tr_socket *socket, const char *address, tr_socket_handler *handler)
{
    fixture *test = context;
    test->accepted++;
    test->latest = socket;
    *handler = (tr_socket_handler){test, .message = count_message, .closed = count_closing};
    return !test->refusing;
}

static tr_http_reply serve(void *context, const tr_http_request *request)
{
    ((fixture *)context)->served++;
    if (!tr_starts_with(request->path, "/world/assets/"))
        return (tr_http_reply){404};
    return (tr_http_reply){200, "application/octet-stream", tr_blob_create(ASSET, strlen(ASSET))};
}

static int set_up(void **state)
{
    fixture *test = *state = TR_NEW(fixture);
    *test = (fixture){.loop = tr_loop_create(), .cache = "/tmp/troupe-XXXXXX"};
    setenv("XDG_CACHE_HOME", mkdtemp(test->cache), 1);
    tr_error err;
    tr_server_options options = {"127.0.0.1:0", .limits.most_backlog = 64 << 20, .context = test, admit, serve};
    tr_server *server = tr_server_start(test->loop, &options, &err);
    assert_non_null(server);
    test->url = tr_server_url(server);
    return 0;
}

static int remove_item(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

static int tear_down(void **state)
{
    fixture *test = *state;
    int callbacks = test->closed + test->fetched + test->failed;
    tr_loop_destroy(test->loop);
    assert_int_equal(test->closed + test->fetched + test->failed, callbacks);
    nftw(test->cache, remove_item, 4, FTW_DEPTH | FTW_PHYS);
    free(test);
    return 0;
}

static void run_until(fixture *test, const int *counter, int wanted)
{
    for (double began = tr_real_seconds(); *counter < wanted && tr_real_seconds() - began < 30;)
        tr_loop_run(test->loop, 0.1);
    assert_int_equal(*counter, wanted);
}

static tr_socket *connect_client(fixture *test)
{
    char *url = tr_format("%ssocket", test->url);
    tr_socket_handler handler = {test, .message = count_message, .closed = count_closing};
    tr_socket *socket = tr_socket_connect(test->loop, url, (tr_socket_limits){.longest_message = 32 << 20}, handler);
    free(url);
    return socket;
}

static void a_crowd_from_one_address_gets_in(void **state)
{
    fixture *test = *state;
#ifdef __SANITIZE_THREAD__
    enum { CROWD = 300 }; /* it makes each connection far slower */
#else
    enum { CROWD = 1500 };
#endif
    for (int i = 0; i < CROWD; i++)
        tr_socket_send(connect_client(test), "hello", 5, false);
    run_until(test, &test->heard, CROWD);
    assert_int_equal(test->closed, 0);
}

static void a_backlog_is_counted_and_leaves_before_a_close(void **state)
{
    fixture *test = *state;
    connect_client(test);
    run_until(test, &test->accepted, 1);
    tr_blob *zeros = tr_blob_create(NULL, 20 << 20);
    tr_socket_send(test->latest, zeros->bytes, zeros->size, true);
    tr_blob_release(zeros);
    assert_in_range(tr_socket_backlog(test->latest), 19 << 20, 21 << 20);
    tr_socket_close(test->latest);
    run_until(test, &test->closed, 1);
    assert_int_equal(test->heard, 1);
}

static void only_the_client_hears_of_a_refusal(void **state)
{
    fixture *test = *state;
    test->refusing = true;
    tr_socket_close(connect_client(test));
    connect_client(test);
    run_until(test, &test->closed, 1);
    assert_int_equal(test->accepted, 1);
}

static void count_asset(void *owner, const char *hash, const tr_blob *bytes, const char *failure)
{
    fixture *test = owner;
    if (bytes)
        assert_string_equal(bytes->bytes, ASSET);
    else
        assert_non_null(strstr(failure, "hash"));
    ++*(bytes ? &test->fetched : &test->failed);
}

static void fetch(fixture *test, const char *content, fixture *owner)
{
    char *base = tr_format("%sworld/", test->url);
    tr_fetch_asset(test->loop, base, content ? tr_digest_of(content, strlen(content)).text : "../x", count_asset,
                   owner);
    free(base);
}

static void an_asset_is_downloaded_once_for_all_who_want_it(void **state)
{
    fixture *test = *state, leaver = {0};
    fetch(test, ASSET, &leaver);
    fetch(test, ASSET, test);
    fetch(test, ASSET, test);
    tr_cancel_asset_fetches(test->loop, &leaver);
    run_until(test, &test->fetched, 2);
    fetch(test, ASSET, test);
    run_until(test, &test->fetched, 3);
    assert_int_equal(test->served, 1);
    assert_int_equal(leaver.fetched + leaver.failed, 0);
}

static void an_asset_must_match_its_hash(void **state)
{
    fixture *test = *state;
    const char *contents[] = {"a", "b", "c", "d", "e", NULL};
    for (int round = 1; round <= 2; round++) {
        for (size_t i = 0; i < TR_COUNT(contents); i++)
            fetch(test, contents[i], test);
        run_until(test, &test->failed, 6 * round);
    }
    assert_int_equal(test->served, 10);
    for (size_t i = 0; i < TR_COUNT(contents); i++) /* left for the loop's end to drop */
        fetch(test, contents[i], test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_crowd_from_one_address_gets_in, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_backlog_is_counted_and_leaves_before_a_close, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_the_client_hears_of_a_refusal, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_asset_is_downloaded_once_for_all_who_want_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_asset_must_match_its_hash, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
