#include "base/clock.h"
#include "base/text.h"
#include "store/schema.h"
#include "store/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const double TRIAL_INTERVAL = 1;

/* The kernel lets go of this lock however the process ends, and it is apart from SQLite's, which a backup shares. */
static bool hold_file(tr_store *store, tr_error *err)
{
    struct stat status;
    store->lock = open(store->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0600);
    if (store->lock < 0 || fstat(store->lock, &status) != 0)
        return tr_fail_from_errno(err);
    if (!S_ISREG(status.st_mode))
        return tr_fail(err, TR_FILE, "it is not an ordinary file");
    return flock(store->lock, LOCK_EX | LOCK_NB) == 0 ||
           tr_fail(err, TR_FILE, "%s", errno == EWOULDBLOCK ? "it is in use by another host" : strerror(errno));
}

/* A backup that was copied over a crashed world's file would be ruined by that world's log. */
static bool set_aside_stray_log(tr_store *store, tr_error *err)
{
    const char *log = sqlite3_filename_wal(sqlite3_db_filename(store->db.handle, "main"));
    /* It keeps its ending, by which hosted scripts are refused it. */
    char *aside = tr_format("%s.old-wal", sqlite3_db_filename(store->db.handle, "main"));
    bool ok = rename(log, aside) == 0 || errno == ENOENT ||
              tr_fail(err, TR_FILE, "cannot move \"%s\" out of the way: %s", log, strerror(errno));
    free(aside);
    return ok;
}

tr_store_totals tr_read_totals(tr_database *db)
{
    return (tr_store_totals){(uint64_t)tr_sql_run(db, "SELECT builds FROM totals", ""),
                             (uint64_t)tr_sql_run(db, "SELECT model_bytes FROM totals", "")};
}

static bool open_file(tr_store *store, tr_error *err)
{
    tr_database *db = &store->db;
    tr_file_header header;
    if (!hold_file(store, err))
        return false;
    if (!tr_database_open(db, store->path))
        return tr_fail(err, TR_FILE, "%s", db->fault.message);
    if (!tr_schema_inspect(db, &header, err) || (!header.uses_log && !set_aside_stray_log(store, err)) ||
        !tr_schema_check_version(db, err))
        return false;
    fchmod(store->lock, 0600);
    /* The system caches the file too, so a larger cache here would only make a host grow for longer. */
    tr_sql_script(db, "PRAGMA cache_size = -512");
    tr_sql_script(db, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8388608");
    tr_schema_migrate(db);
    tr_sql_script(db, "PRAGMA journal_mode = WAL");
    tr_shelves_load(store);
    tr_claims_load(&store->claims, &store->db);
    if (!tr_ground_load(store, err))
        return false;
    store->totals = tr_read_totals(db);
    if (db->failed)
        return tr_fail(err, TR_FILE, "%s", db->fault.message);
    store->writer = tr_writer_create(db, true, err);
    return store->writer != NULL;
}

static void free_store(tr_store *store)
{
    if (store->db.handle)
        tr_database_close(&store->db);
    if (store->lock >= 0)
        close(store->lock);
    tr_shelves_free(&store->shelves);
    tr_earthworks_destroy(store->ground.all);
    tr_claims_free(&store->claims);
    free(store->ground.unsaved.items);
    free(store->trouble);
    free(store->path);
    free(store);
}

tr_store *tr_store_open(const char *path, tr_error *err)
{
    tr_store *store = TR_NEW(tr_store);
    *store = (tr_store){.path = path ? tr_copy_text(path) : NULL, .lock = -1, .shelves.last_id = TR_LOCAL_USER};
    store->ground.all = tr_earthworks_create();
    if (!path || open_file(store, err))
        return store;
    tr_error_prepend(err, "cannot open the data file \"%s\": ", path);
    free_store(store);
    return NULL;
}

bool tr_store_has_file(const tr_store *store)
{
    return store->path != NULL;
}

void tr_store_enqueue(tr_store *store, tr_task *task)
{
    if (!store->writer) {
        TR_REQUIRE(tr_database_open(&store->db, NULL) && tr_schema_migrate(&store->db));
        store->writer = tr_writer_create(&store->db, false, NULL);
    }
    store->tasks_under_way++;
    tr_writer_submit(store->writer, task);
}

void tr_store_submit(tr_store *store, tr_task *task)
{
    if (task->writes) {
        tr_shelves_save(store);
        tr_ground_save(store);
    }
    tr_store_enqueue(store, task);
}

static void note_outcome(tr_store *store, const tr_task *task)
{
    bool mends = task->changed_something && store->trouble;
    if (!task->fault && !mends)
        return;
    free(store->trouble);
    store->trouble = task->fault ? tr_copy_text(task->fault) : NULL;
    store->next_trial = tr_real_seconds() + TRIAL_INTERVAL;
}

static void end_tasks(tr_store *store, bool wait)
{
    for (tr_task *task = store->tasks_under_way ? tr_writer_take(store->writer, wait) : NULL, *next; task;
         task = next) {
        next = task->next;
        store->tasks_under_way--;
        note_outcome(store, task);
        task->end(task);
    }
}

/* About as much writing as an edit, with nothing to show for it. */
static void run_trial(tr_task *task, tr_database *db)
{
    tr_sql_script(db, "REPLACE INTO settings VALUES ('', zeroblob(65536)); DELETE FROM settings WHERE name = ''");
}

static void end_trial(tr_task *task)
{
    free(task->fault);
    free(task);
}

void tr_store_poll(tr_store *store)
{
    end_tasks(store, false);
    const tr_shelves *shelves = &store->shelves;
    if (shelves->unsaved.count && !shelves->saves_under_way && tr_real_seconds() >= shelves->next_save)
        tr_shelves_save(store);
    if (!store->ground.saves_under_way && (!store->trouble || tr_real_seconds() >= store->next_trial))
        tr_ground_save(store);
    if (store->trouble && !store->tasks_under_way && !shelves->unsaved.count &&
        tr_real_seconds() >= store->next_trial) {
        tr_task *trial = TR_NEW(tr_task);
        *trial = (tr_task){.writes = true, .run = run_trial, .end = end_trial};
        tr_store_enqueue(store, trial);
    }
}

void tr_store_flush(tr_store *store)
{
    tr_shelves_save(store);
    tr_ground_save(store);
    while (store->tasks_under_way)
        end_tasks(store, true);
}

const char *tr_store_trouble(const tr_store *store)
{
    return store->trouble;
}

tr_store_totals tr_store_count(const tr_store *store)
{
    return store->totals;
}

static bool empty_log(tr_store *store, tr_error *err)
{
    bool is_being_read = tr_sql_run(&store->db, "PRAGMA wal_checkpoint(TRUNCATE)", "");
    return !(is_being_read || store->db.failed) ||
           tr_fail(err, TR_FILE, "the latest changes are safe in \"%s-wal\"; keep it beside the data file (%s)",
                   store->path, is_being_read ? "another program is reading it" : store->db.fault.message);
}

bool tr_store_close(tr_store *store, tr_error *err)
{
    tr_store_flush(store);
    tr_store_flush(store); /* once more, for what had been under way and failed */
    if (store->writer)
        tr_writer_destroy(store->writer);
    bool ok = !store->path || empty_log(store, err);
    if (store->shelves.unsaved.count || (store->ground.unsaved.count && store->trouble))
        ok = tr_fail(err, TR_FILE, "cannot store the latest %s in \"%s\": %s",
                     store->shelves.unsaved.count ? "accounts and variables" : "earthworks", store->path,
                     store->trouble ? store->trouble : "the disk is full");
    free_store(store);
    return ok;
}
