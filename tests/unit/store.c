/* The data file itself: opening, refusing, crashing, a full disk and backups. */
#include "data_file.h"

#include "server/store/builds.h"

#include <sys/stat.h>
#include <sys/wait.h>

static uint64_t fingerprint(const char *path)
{
    tr_buffer bytes = {0};
    assert_true(tr_read_file(path, 1 << 26, &bytes, &(tr_error){0}));
    uint64_t hash = tr_hash_bytes(bytes.items, bytes.count);
    free(bytes.items);
    return hash;
}

static int count_files(void)
{
    int count = -2;
    DIR *folder = opendir(".");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static void put(tr_store *store, const char *value)
{
    tr_store_put(store, TR_VARIABLE, "score", value, strlen(value));
}

static void make_world(const char *path, const char *score)
{
    tr_store *store = open_store(path);
    put(store, score);
    close_store(store);
}

static void assert_score(const char *path, const char *score)
{
    tr_store *store = open_store(path);
    assert_string_equal(tr_store_get(store, TR_VARIABLE, "score", NULL), score);
    close_store(store);
}

static void assert_refused_untouched(const char *path, const char *reason)
{
    tr_error err;
    uint64_t before = fingerprint(path);
    int files = count_files();
    assert_null(tr_store_open(path, &err));
    assert_contains(err.message, reason);
    assert_int_equal(fingerprint(path), before);
    assert_int_equal(count_files(), files);
}

static void one_private_file_holds_everything(void **state)
{
    tr_store *store = open_store("w");
    tr_store_put(store, TR_SETTING, "score", "a\0b", 3);
    put(store, "");
    tr_account ada = *tr_account_save(store, &(tr_account){.name = "Ada", .name_key = "ada", .secret_hash = {7}});
    ada.name_key = "eve";
    ada.banned = true;
    tr_account_save(store, &ada);
    assert_null(tr_account_by_name_key(store, "ada"));
    close_store(store);

    struct stat status;
    assert_int_equal(stat("w", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_int_equal(count_files(), 1);
    store = open_store("w");
    size_t size;
    assert_memory_equal(tr_store_get(store, TR_SETTING, "score", &size), "a\0b", 4);
    assert_int_equal(size, 3);
    assert_string_equal(tr_store_get(store, TR_VARIABLE, "score", &size), "");
    const tr_account *found = tr_account_by_secret(store, (uint8_t[TR_SECRET_HASH_SIZE]){7});
    assert_ptr_equal(found, tr_account_by_name_key(store, "eve"));
    assert_true(found->id == 2 && found->banned && !found->muted);
    assert_string_equal(found->name, "Ada");
    assert_int_equal(tr_account_save(store, &(tr_account){.name = "Bo"})->id, 3);
    close_store(store);
}

static void a_store_in_memory_leaves_sqlite_alone(void **state)
{
    sqlite3_int64 before = sqlite3_memory_used();
    tr_store *store = open_store(NULL);
    put(store, "1");
    assert_int_equal(tr_account_save(store, &(tr_account){.name = "Ada"})->id, 2);
    tr_store_flush(store);
    assert_string_equal(tr_store_get(store, TR_VARIABLE, "score", NULL), "1");
    assert_int_equal(sqlite3_memory_used(), before);
    close_store(store);
}

static void held_newer_and_foreign_files_are_refused(void **state)
{
    tr_store *store = open_store("w");
    assert_refused_untouched("w", "in use by another host");
    close_store(store);
    run_sql("w", "PRAGMA user_version = 1000");
    assert_refused_untouched("w", "newer version");
    run_sql("other", "PRAGMA journal_mode = WAL; CREATE TABLE t (x)");
    assert_refused_untouched("other", "not a Troupe world");
    assert_int_equal(truncate("other", 1), 0);
    assert_refused_untouched("other", "not a Troupe world");
}

static void a_newer_version_that_is_only_in_the_log_is_refused(void **state)
{
    make_world("w", "1");
    sqlite3 *db;
    sqlite3_open("w", &db);
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_exec(db, "PRAGMA user_version = 1000", NULL, NULL, NULL);
    sqlite3_close(db);
    uint64_t log = fingerprint("w-wal");
    assert_refused_untouched("w", "newer version");
    assert_int_equal(fingerprint("w-wal"), log);
}

static void note_build(void *context, const tr_outcome *outcome)
{
    *(uint64_t *)context = outcome->build;
}

static uint64_t build_cube(tr_store *store, uint64_t number)
{
    uint64_t id = 0;
    char *request = tr_format("r%ju", (uintmax_t)number);
    tr_edit edit = {TR_EDIT_BUILD, 2, .request = request, .spec = "{\"what\":\"cube\",\"at\":[9,0,9]}"};
    tr_store_edit(store, &edit, note_build, &id);
    tr_store_flush(store);
    free(request);
    return id;
}

/* Reports each build once it is acknowledged. */
static _Noreturn void build_until_killed(int report, uint64_t first)
{
    alarm(60);
    tr_store *store = tr_store_open("w", &(tr_error){0});
    for (uint64_t number = first; store && build_cube(store, number) == number; number++)
        if (write(report, &number, sizeof number) < 0)
            break;
    _exit(1);
}

static uint64_t crash(uint64_t first, useconds_t delay)
{
    int ends[2], status;
    uint64_t last = first - 1;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child)
        build_until_killed(ends[1], first);
    close(ends[1]);
    if (first > 1)
        assert_int_equal(read(ends[0], &last, sizeof last), sizeof last);
    usleep(delay);
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status));
    while (read(ends[0], &last, sizeof last) > 0)
        continue;
    close(ends[0]);
    return last;
}

/* The first crash may come while the file is being made. */
static void acknowledged_builds_outlive_kill_9(void **state)
{
    uint64_t seed = 1, count = 0;
    for (int round = 0; round < 12; round++) {
        count = crash(count + 1, (useconds_t)random_below(&seed, 8000));
        tr_store *store = open_store("w");
        assert_in_range(tr_store_count(store).builds, count, count + 1);
        count++;
        assert_int_equal(build_cube(store, count), count);
        assert_int_equal(build_cube(store, 1), 1);
        assert_int_equal(tr_store_count(store).builds, count);
        close_store(store);
    }
}

static void variables_wait_out_a_full_disk(void **state)
{
    tr_store *store = open_store("w");
    fill_disk(true);
    put(store, "7");
    tr_store_flush(store);
    fill_disk(false);
    assert_contains(tr_store_trouble(store), "the disk is full");
    tr_store_flush(store);
    assert_null(tr_store_trouble(store));

    fill_disk(true);
    uint64_t id = build_cube(store, 1);
    fill_disk(false);
    assert_true(!id && tr_store_trouble(store));
    for (; tr_store_trouble(store); usleep(1000))
        tr_store_poll(store);

    tr_error err;
    fill_disk(true);
    put(store, "8");
    bool closed = tr_store_close(store, &err);
    fill_disk(false);
    assert_false(closed);
    assert_contains(err.message, "cannot store the latest");
    assert_score("w", "7");
}

static void assert_no_backup(const char *path, const char *copy, const char *reason)
{
    tr_error err;
    assert_false(tr_store_back_up(path, copy, &err));
    assert_contains(err.message, reason);
}

static void a_backup_harms_nothing(void **state)
{
    tr_error err;
    tr_store *store = open_store("w"), *other = open_store("other");
    put(store, "1");
    tr_store_flush(store);
    assert_true(tr_store_back_up("w", "copy", &err));
    assert_int_equal(symlink("w", "alias"), 0);
    assert_no_backup("w", "alias", "the same file");
    assert_no_backup("w", "w-wal", "log");
    assert_no_backup("w", "other", "a host is using");
    assert_no_backup("none", "copy", "no such file");
    put(store, "2");
    tr_store_flush(store);
    fill_disk(true);
    bool copied = tr_store_back_up("w", "copy", &err);
    fill_disk(false);
    assert_false(copied);
    close_store(store);
    close_store(other);
    assert_int_equal(truncate("w", 9000), 0);
    assert_no_backup("w", "copy", "malformed");
    assert_int_equal(count_files(), 4);
    assert_score("copy", "1");
}

static void a_restored_backup_ignores_a_crashed_worlds_log(void **state)
{
    make_world("w", "1");
    assert_true(tr_store_back_up("w", "copy", &(tr_error){0}));
    tr_store *store = open_store("w");
    build_cube(store, 1);
    close_store(store);
    crash(2, 0);
    assert_true(tr_is_file("w-wal"));
    assert_int_equal(rename("copy", "w"), 0);
    store = open_store("w");
    assert_int_equal(tr_store_count(store).builds, 0);
    close_store(store);
    assert_true(tr_is_file("w.old-wal"));
    assert_score("w", "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(one_private_file_holds_everything),
        IN_SCRATCH(a_store_in_memory_leaves_sqlite_alone),
        IN_SCRATCH(held_newer_and_foreign_files_are_refused),
        IN_SCRATCH(a_newer_version_that_is_only_in_the_log_is_refused),
        IN_SCRATCH(acknowledged_builds_outlive_kill_9),
        IN_SCRATCH(variables_wait_out_a_full_disk),
        IN_SCRATCH(a_backup_harms_nothing),
        IN_SCRATCH(a_restored_backup_ignores_a_crashed_worlds_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
