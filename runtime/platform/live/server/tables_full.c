#include "platform/live/server/tables.h"

#include "platform/live/server/vfs.h"
#include "server/store/schema.h"

static bool open_database(tr_database *db, bool is_kept, tr_error *err)
{
    if (is_kept)
        tr_vfs_register();
    tr_database_open(db, is_kept ? "tables" : NULL);
    /* A record is a page, and an edit changes about ten. The records are committed together, so the journal need not
     * last. */
    char *settings =
        tr_format("PRAGMA page_size = %d; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY", TR_PAGE_SIZE);
    tr_sql_script(db, settings);
    free(settings);
    if (!tr_schema_check_version(db, err))
        return false;
    tr_schema_migrate(db);
    return !db->failed || tr_fail(err, TR_FILE, "%s", db->fault.message);
}

bool tr_tables_load(tr_store *store, tr_error *err)
{
    tr_database *db = &store->db;
    if (!tr_vfs_has_pages())
        return true;
    if (!open_database(db, true, err))
        return false;
    tr_claims_load(&store->claims, db);
    if (!tr_earthwork_cache_load(store, err))
        return false;
    store->totals = tr_read_totals(db);
    return !db->failed || tr_fail(err, TR_FILE, "%s", db->fault.message);
}

void tr_tables_run(tr_database *db, bool is_kept, tr_task *task)
{
    tr_error err;
    if (!db->handle && !open_database(db, is_kept, &err)) {
        task->fault = tr_copy_text(err.message);
        tr_database_close(db);
        return;
    }
    sqlite3_int64 changes = sqlite3_total_changes64(db->handle);
    tr_sql_run(db, "BEGIN", "");
    task->run(task, db);
    tr_sql_finish(db);
    tr_sql_run(db, "COMMIT", "");
    task->changed_something = sqlite3_total_changes64(db->handle) != changes;
    if (db->failed) {
        task->fault = tr_copy_text(db->fault.message);
        tr_database_recover(db);
    }
}

void tr_tables_close(tr_database *db)
{
    tr_database_close(db);
}
