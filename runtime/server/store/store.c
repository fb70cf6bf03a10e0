#include "base/clock.h"
#include "base/text.h"
#include "server/store/backup.h"
#include "server/store/schema.h"
#include "server/store/state.h"

/* In seconds: between trials of whether trouble is over, and between looks at a file that nothing is written to. */
static const double TRIAL_INTERVAL = 1, LOOKING_INTERVAL = 0.5;

tr_store_totals tr_read_totals(tr_database *db)
{
    return (tr_store_totals){(uint64_t)tr_sql_run(db, "SELECT builds FROM totals", ""),
                             (uint64_t)tr_sql_run(db, "SELECT model_bytes FROM totals", "")};
}

static bool load(tr_store *store, tr_error *err)
{
    tr_database *db = &store->db;
    tr_key_value_cache_load(store);
    tr_claims_load(&store->claims, &store->db);
    if (!tr_ground_load(store, err))
        return false;
    store->totals = tr_read_totals(db);
    if (db->failed)
        return tr_fail(err, TR_FILE, "%s", db->fault.message);
    store->writer = tr_writer_create(db, store->path ? &store->file : NULL, err);
    return store->writer != NULL;
}

static void free_store(tr_store *store)
{
    tr_data_file_close(&store->file, &store->db);
    tr_key_value_cache_free(&store->shelves);
    tr_earthworks_destroy(store->ground.all);
    tr_claims_free(&store->claims);
    free(store->ground.unsaved.items);
    free(store->trouble);
    free(store->path);
    free(store);
}

static tr_store *create_store(const char *path)
{
    tr_store *store = TR_NEW(tr_store);
    *store = (tr_store){.path = path ? tr_copy_text(path) : NULL, .file.lock = -1, .shelves.last_id = TR_LOCAL_USER};
    store->ground.all = tr_earthworks_create();
    return store;
}

static tr_store *fail_to_open(tr_store *store, const char *path, tr_error *err)
{
    tr_error_prepend(err, "cannot open the data file \"%s\": ", path);
    free_store(store);
    return NULL;
}

tr_store *tr_store_open(const char *path, tr_error *err)
{
    tr_store *store = create_store(path);
    bool ok = !path || (tr_data_file_open(&store->file, &store->db, path, err) && load(store, err));
    return ok ? store : fail_to_open(store, path, err);
}

tr_store *tr_store_open_copy(const char *path, tr_error *err)
{
    tr_store *store = create_store(NULL);
    return tr_open_private_copy(&store->db, path, err) && load(store, err) ? store : fail_to_open(store, path, err);
}

bool tr_store_has_file(const tr_store *store)
{
    return store->path != NULL;
}

void tr_store_enqueue(tr_store *store, tr_task *task)
{
    if (!store->writer) {
        TR_REQUIRE(tr_database_open(&store->db, NULL) && tr_schema_migrate(&store->db));
        store->writer = tr_writer_create(&store->db, NULL, NULL);
    }
    store->tasks_under_way++;
    tr_writer_submit(store->writer, task);
}

void tr_store_submit(tr_store *store, tr_task *task)
{
    if (task->writes)
        tr_key_value_cache_save(store);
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

static void run_nothing(tr_task *task, tr_database *db)
{
}

static void try_writing(tr_store *store, void (*run)(tr_task *task, tr_database *db))
{
    tr_task *trial = TR_NEW(tr_task);
    *trial = (tr_task){.writes = true, .run = run, .end = end_trial};
    tr_store_enqueue(store, trial);
}

void tr_store_poll(tr_store *store)
{
    end_tasks(store, false);
    /* The writer looks at the file before each transaction, and an empty one costs no writing. */
    if (store->path && !store->trouble && tr_real_seconds() >= store->next_look) {
        store->next_look = tr_real_seconds() + LOOKING_INTERVAL;
        try_writing(store, run_nothing);
    }
    tr_key_value_cache_poll(store);
    if (store->trouble && !store->tasks_under_way && !store->shelves.unsaved.count &&
        tr_real_seconds() >= store->next_trial)
        try_writing(store, run_trial);
}

void tr_store_flush(tr_store *store)
{
    tr_key_value_cache_save(store);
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

bool tr_store_close(tr_store *store, tr_error *err)
{
    tr_store_flush(store);
    tr_store_flush(store); /* once more, for what had been under way and failed */
    tr_key_value_cache_compact(store);
    end_tasks(store, true);
    if (store->writer)
        tr_writer_destroy(store->writer);
    bool ok = !store->path || tr_data_file_settle(&store->file, &store->db, err);
    if (store->shelves.unsaved.count || (store->ground.unsaved.count && store->trouble))
        ok = tr_fail(err, TR_FILE, "cannot store the latest %s in \"%s\": %s",
                     store->shelves.unsaved.count ? "accounts and variables" : "earthworks", store->path,
                     store->trouble ? store->trouble : "the disk is full");
    free_store(store);
    return ok;
}
