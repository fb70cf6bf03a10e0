/* Replacing a script and its stage, with one user who stays. */
#include "../unit.h"

#include "app/importer_loader.h"
#include "app/reloader.h"
#include "base/text.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char path[32];
    tr_store *store;
    tr_reloader reloader;
    tr_buffer heard;
} theatre;

static void hear(void *context, const void *bytes, size_t size, bool binary)
{
    theatre *t = context;
    if (!binary)
        tr_buffer_append(&t->heard, bytes, size);
}

static size_t no_backlog(void *context)
{
    return 0;
}

static void save(const theatre *t, const char *mode, const char *text)
{
    FILE *file = fopen(t->path, mode);
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void play(theatre *t)
{
    tr_stage_step(t->reloader.now.stage);
    tr_host_update(t->reloader.host, 0);
}

static void open_theatre(theatre *t, const char *text)
{
    static const char hello[] = "{\"type\":\"hello\",\"version\":1}";
    *t = (theatre){"/tmp/troupe-test-XXXXXX"};
    close(mkstemp(t->path));
    save(t, "w", text);
    tr_error err;
    t->store = tr_store_open(NULL, &err);
    tr_host *host = tr_host_create(&(tr_host_options){t->store, "", .alone = true});
    t->reloader =
        (tr_reloader){{t->path, .library = "lib", .loader = tr_importer_loader(""), .is_live = true}, .host = host};
    assert_true(tr_reloader_open(&t->reloader, &err));
    tr_host_attach(host, t->reloader.now.stage);
    tr_peer_receive(tr_host_connect(host, &(tr_peer_link){t, hear, no_backlog}, 0), hello, strlen(hello), false);
    tr_host_update(host, 0);
    tr_reloader_begin(&t->reloader);
    play(t);
}

static void close_theatre(theatre *t)
{
    tr_error err;
    tr_host_attach(t->reloader.host, NULL);
    tr_host_destroy(t->reloader.host);
    tr_reloader_close(&t->reloader);
    assert_true(tr_store_close(t->store, &err));
    free(t->heard.items);
    unlink(t->path);
}

/* Afterwards `heard` holds only what the user was sent since. Faults are kept out of the test's output. */
static bool reload(theatre *t, const char *text)
{
    t->heard.count = 0;
    tr_buffer_append(&t->heard, " ", 1);
    save(t, "w", text);
    int errors = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    bool ok = tr_reloader_renew(&t->reloader);
    dup2(errors, STDERR_FILENO);
    close(errors);
    close(nowhere);
    play(t);
    return ok;
}

static int times_heard(const theatre *t, const char *text)
{
    int count = 0;
    for (const char *at = t->heard.items; (at = strstr(at, text)); at++)
        count++;
    return count;
}

static void a_failed_attempt_leaves_no_trace(void **state)
{
    theatre t;
    open_theatre(&t, "Persist n 0; incr n; on stopmovie {Tell all goodbye}; Ask [GetUsers] old?");
    assert_false(reload(&t, "Persist n 0; set n 99; Tell all leak; Spawn {Ask [GetUsers] leak}\nTypo"));
    assert_int_equal(times_heard(&t, "leak") + times_heard(&t, "goodbye") + times_heard(&t, "\"ask\""), 0);
    assert_int_equal(times_heard(&t, ":2: "), 1);

    assert_true(reload(&t, "Persist n 0; Tell all n=$n.; Ask [GetUsers] new?"));
    assert_int_equal(times_heard(&t, "n=1."), 1);
    assert_int_equal(times_heard(&t, "goodbye"), 1);
    assert_int_equal(times_heard(&t, "\"ask\",\"question\":1}"), 1);
    assert_int_equal(times_heard(&t, "\"question\":2,\"text\":\"new?\""), 1);
    assert_int_equal(times_heard(&t, "leak") + times_heard(&t, "fault"), 0);
    close_theatre(&t);
}

static void an_endless_top_level_is_a_fault(void **state)
{
    theatre t;
    open_theatre(&t, "on enterframe {Tell all old.}");
    assert_false(reload(&t, "CreateGroup\nSpawn {while 1 {catch {while 1 {}}}}"));
    assert_int_equal(times_heard(&t, ":2: ended for holding up the world"), 1);
    assert_int_equal(times_heard(&t, "old."), 1);
    assert_true(reload(&t, "on enterframe {Tell all new.}"));
    assert_int_equal(times_heard(&t, "new."), 1);
    close_theatre(&t);
}

static void what_stopmovie_stores_is_kept(void **state)
{
    static const char script[] = "Persist starts 0; Persist ends 0; incr starts; Tell all top=$ends.\n"
                                 "on startmovie {Tell all $starts/$ends.}; on stopmovie {incr ends}";
    theatre t;
    open_theatre(&t, script);
    assert_true(reload(&t, script));
    assert_int_equal(times_heard(&t, "2/1."), 1);
    t.reloader.now.stage->stopping = true;
    assert_true(reload(&t, script));
    assert_int_equal(times_heard(&t, "top=2."), 1);
    assert_int_equal(times_heard(&t, "3/2."), 1);
    close_theatre(&t);
}

static void stopmovie_and_the_new_top_level_may_write_one_variable(void **state)
{
    static const char script[] = "Persist log {}; lappend log top; Tell all hello.\n"
                                 "on startmovie {Tell all $log.}; on stopmovie {lappend log stop}";
    static const char unchanged[] = "Persist open 0; set open 1; on startmovie {Tell all open=$open.}\n"
                                    "on stopmovie {set open 0}";
    theatre t;
    open_theatre(&t, script);
    assert_true(reload(&t, script));
    assert_int_equal(times_heard(&t, "top stop top."), 1);
    assert_int_equal(times_heard(&t, "hello."), 1);
    assert_true(reload(&t, unchanged) && reload(&t, unchanged));
    assert_int_equal(times_heard(&t, "open=1."), 1);
    close_theatre(&t);
}

static void the_grace_for_a_run_that_never_ends_is_five_seconds(void **state)
{
    theatre t;
    open_theatre(&t, "Persist n 0; Wait 0; incr n; Ask [GetUsers] never?");
    assert_false(tr_reloader_may_end(&t.reloader, 100));
    assert_false(tr_reloader_may_end(&t.reloader, 104.9));
    assert_true(tr_reloader_may_end(&t.reloader, 105));
    close_theatre(&t);
}

static void a_top_level_that_only_counted_its_start_holds_up_no_later_reload(void **state)
{
    theatre t;
    open_theatre(&t, "Persist starts 0; incr starts; while 1 { Wait 0 }");
    while (t.reloader.now.stage->time < 5)
        play(&t);
    assert_true(tr_reloader_may_end(&t.reloader, 100));
    close_theatre(&t);
}

static void several_writes_are_noticed_once(void **state)
{
    theatre t;
    open_theatre(&t, "");
    assert_false(tr_reloader_is_outdated(&t.reloader, 0));
    for (int second = 1; second <= 3; second++) {
        save(&t, "a", "CreateGroup\n");
        assert_false(tr_reloader_is_outdated(&t.reloader, second));
    }
    assert_true(tr_reloader_is_outdated(&t.reloader, 4));
    assert_true(tr_reloader_renew(&t.reloader));
    assert_false(tr_reloader_is_outdated(&t.reloader, 5) || tr_reloader_is_outdated(&t.reloader, 6));
    assert_false(reload(&t, "Typo"));
    assert_false(tr_reloader_is_outdated(&t.reloader, 7) || tr_reloader_is_outdated(&t.reloader, 8));
    close_theatre(&t);
}

static void reload_often(theatre *t, int times)
{
    for (int i = 0; i < times; i++) {
        bool is_good = i % 4 != 3;
        char *text = tr_format("SetWorld; Persist n 0; incr n; CreateSphere %d; on enterframe {}; Tell all hello\n"
                               "Spawn {Ask [GetUsers] why?}; TurnObject [CreateCube 1 1 1] 90 -over 9 -wait 0; %s",
                               i + 1, is_good ? "Wait 9" : "Typo");
        assert_int_equal(reload(t, text), is_good);
        free(text);
    }
}

/* Under a sanitizer, malloc keeps no figures, and leaks are found at exit. */
static void a_thousand_reloads_do_not_grow_memory(void **state)
{
    theatre t;
    open_theatre(&t, "");
    reload_often(&t, 20);
    size_t before = mallinfo2().uordblks;
    if (before) {
        reload_often(&t, 1000);
        assert_in_range(mallinfo2().uordblks, 0, before + 200000);
    }
    close_theatre(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_attempt_leaves_no_trace),
        cmocka_unit_test(an_endless_top_level_is_a_fault),
        cmocka_unit_test(what_stopmovie_stores_is_kept),
        cmocka_unit_test(several_writes_are_noticed_once),
        cmocka_unit_test(stopmovie_and_the_new_top_level_may_write_one_variable),
        cmocka_unit_test(the_grace_for_a_run_that_never_ends_is_five_seconds),
        cmocka_unit_test(a_top_level_that_only_counted_its_start_holds_up_no_later_reload),
        cmocka_unit_test(a_thousand_reloads_do_not_grow_memory),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
