/* Every bundled scene and example, watched through a copy by an early viewer and a late one. Run from the root. */
#include "app/importer_loader.h"
#include "replication.h"
#include "script/script.h"

#include <glob.h>
#include <libgen.h>

typedef struct {
    char *root, *library, *importer;
} places;

static void watch_script(const places *where, const char *path)
{
    print_message("%s\n", path);
    theatre t = open_theatre();
    tr_error err;
    tr_script_options options = {
        .path = path, .library = where->library, .loader = tr_importer_loader(where->importer)};
    tr_script *script = tr_script_open(t.stage, &options, &err);
    assert_non_null(script);
    tr_script_begin(script);
    tr_stage_start(t.stage);
    for (tr_user_id user = 2; user < 4; user++) {
        add_watcher(&t, user, INFINITY)->latency = 0.1;
        run_frames(&t, 100);
        /* With the clock held, the copies catch up with the world in mid-motion. */
        t.is_stalled = true;
        run_frames(&t, 120);
        t.is_stalled = false;
        assert_false(t.stage->halted);
        TR_EACH (w, t.watchers)
            assert_copied(&t, *w, 1e-5);
    }
    tr_script_close(script);
    close_theatre(&t);
}

static void scenes_and_examples_are_copied(void **state)
{
    const places *where = *state;
    char *pattern = tr_format("%s/{scenes,examples}/*.tcl", where->root);
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        watch_script(where, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
}

int main(int count, char **arguments)
{
    char *root = realpath(".", NULL);
    places where = {root, tr_format("%s/lib", root), tr_format("%s/../../troupe-import", dirname(arguments[0]))};
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(scenes_and_examples_are_copied, &where)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    free(where.root);
    free(where.library);
    free(where.importer);
    return failed;
}
