#include "server/store/store.h"

#include "base/clock.h"
#include "base/text.h"
#include "server/store/backup.h"
#include "server/store/state.h"

/* In seconds: between checks of a file that nothing is written to. */
static const double FILE_CHECK_INTERVAL = 0.5;

static bool load(tr_store *store, tr_error *err)
{
    tr_database *db = &store->db;
    tr_key_value_cache_load(store);
    tr_claims_load(&store->claims, &store->db);
    if (!tr_earthwork_cache_load(store, err))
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
    tr_key_value_cache_free(&store->cache);
    tr_earthworks_destroy(store->earthworks.all);
    tr_claims_free(&store->claims);
    free(store->earthworks.unsaved.items);
    free(store->trouble);
    free(store->path);
    free(store);
}

static tr_store *create_store(const char *path)
{
    tr_store *store = TR_NEW(tr_store);
    *store = (tr_store){.path = path ? tr_copy_text(path) : NULL, .file.lock = -1, .cache.last_id = TR_LOCAL_USER};
    store->earthworks.all = tr_earthworks_create();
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

/* About as much writing as an edit, with nothing to show for it. */
static void run_probe(tr_task *task, tr_database *db)
{
    tr_sql_script(db, "REPLACE INTO settings VALUES ('', zeroblob(65536)); DELETE FROM settings WHERE name = ''");
}

static void end_probe(tr_task *task)
{
    free(task->fault);
    free(task);
}

static void run_nothing(tr_task *task, tr_database *db)
{
}

static void try_writing(tr_store *store, void (*run)(tr_task *task, tr_database *db))
{
    tr_task *probe = TR_NEW(tr_task);
    *probe = (tr_task){.writes = true, .run = run, .end = end_probe};
    tr_store_enqueue(store, probe);
}

void tr_store_poll(tr_store *store)
{
    tr_store_end_tasks(store, false);
    /* The writer looks at the file before each transaction, and an empty one costs no writing. */
    if (store->path && !store->trouble && tr_real_seconds() >= store->next_file_check) {
        store->next_file_check = tr_real_seconds() + FILE_CHECK_INTERVAL;
        try_writing(store, run_nothing);
    }
    tr_key_value_cache_poll(store);
    if (store->trouble && !store->tasks_under_way && !store->cache.unsaved.count &&
        tr_real_seconds() >= store->next_probe)
        try_writing(store, run_probe);
}

void tr_store_flush(tr_store *store)
{
    tr_key_value_cache_save(store);
    while (store->tasks_under_way)
        tr_store_end_tasks(store, true);
}

bool tr_store_has_committed(const tr_store *store, uint64_t ticket)
{
    return !store->path || ticket <= store->cache.last_confirmed;
}

bool tr_store_close(tr_store *store, tr_error *err)
{
    tr_store_flush(store);
    tr_store_flush(store); /* once more, for what had been under way and failed */
    tr_key_value_cache_compact(store);
    tr_store_end_tasks(store, true);
    if (store->writer)
        tr_writer_destroy(store->writer);
    bool ok = !store->path || tr_data_file_checkpoint(&store->file, &store->db, err);
    if (store->cache.unsaved.count || (store->earthworks.unsaved.count && store->trouble))
        ok = tr_fail(err, TR_FILE, "cannot store the latest %s in \"%s\": %s",
                     store->cache.unsaved.count ? "accounts and variables" : "earthworks", store->path,
                     store->trouble ? store->trouble : "the disk is full");
    free_store(store);
    return ok;
}
