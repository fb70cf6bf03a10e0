/* Plays a script as a host does, and fails if a visitor's copy of the world ever differs from it.
 *   usage: copy_watcher SCRIPT LIBRARY IMPORTER */
#include "../unit/replication.h"
#include "app/importer_loader.h"
#include "script/script.h"

enum { VISITOR = 2, FRAMES_BETWEEN_CHECKS = 3, FRAMES_TO_CATCH_UP = 120 };

static void copy_agrees(void **state)
{
    char **arguments = *state;
    theatre t = open_theatre();
    tr_script_options options = {.path = arguments[1],
                                 .library = arguments[2],
                                 .loader = tr_importer_loader(arguments[3]),
                                 .is_restricted = true};
    tr_script *script = tr_script_open(t.stage, &options, &(tr_error){0});
    assert_non_null(script);
    tr_stage_admit(t.stage, &(tr_user){.id = VISITOR, .name = "Visitor", .roles = ""});
    watcher *visitor = add_watcher(&t, VISITOR, INFINITY);
    tr_script_begin(script);
    tr_stage_start(t.stage);
    while (!tr_stage_is_over(t.stage)) {
        run_frames(&t, FRAMES_BETWEEN_CHECKS);
        /* With the clock held, the copy catches up with the world in mid-motion. */
        t.is_stalled = true;
        run_frames(&t, FRAMES_TO_CATCH_UP);
        t.is_stalled = false;
        assert_copied(&t, visitor, 1e-5);
    }
    assert_false(t.stage->halted);
    tr_stage_finish(t.stage);
    tr_script_close(script);
    close_theatre(&t);
}

int main(int count, char **arguments)
{
    if (count != 4)
        return 2;
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(copy_agrees, arguments)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failed;
}
