/* For tests of a world's data file. Each runs in an empty folder of its own. */
#pragma once

#include "unit.h"

#include "base/file.h"
#include "server/store/store.h"

#include <dirent.h>
#include <signal.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

static inline int enter_scratch(void **state)
{
    char *folder = *state = tr_copy_text("/tmp/troupe-test-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0 || setenv("XDG_CACHE_HOME", folder, 1) != 0;
}

static inline void remove_tree(const char *path)
{
    DIR *folder = opendir(path);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        char *inner = tr_format("%s/%s", path, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(inner);
        free(inner);
    }
    if (folder)
        closedir(folder);
    remove(path);
}

static inline int leave_scratch(void **state)
{
    remove_tree(*state);
    free(*state);
    return chdir("/");
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline tr_store *open_store(const char *path)
{
    tr_error err = {0};
    tr_store *store = tr_store_open(path, &err);
    assert_string_equal(err.message, "");
    return store;
}

static inline void close_store(tr_store *store)
{
    tr_error err = {0};
    tr_store_close(store, &err);
    assert_string_equal(err.message, "");
}

static inline void run_sql(const char *path, const char *sql)
{
    sqlite3 *db;
    sqlite3_open(path, &db);
    sqlite3_busy_timeout(db, 10000);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

/* While it is full, nothing can be written to any file. */
static inline void fill_disk(bool full)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = full ? 0 : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}
