/* The store in a browser. Its tasks run within each poll, on the records, and the page stores those behind it. */
#include "platform/live/server/records.h"
#include "platform/live/server/tables.h"

struct tr_writer {
    tr_database *db;
    bool is_kept; /* in the records */
    tr_task *first, *last;
};

tr_writer *tr_writer_create_in_memory(tr_database *db)
{
    tr_writer *writer = TR_NEW(tr_writer);
    writer->db = db;
    return writer;
}

void tr_writer_submit(tr_writer *writer, tr_task *task)
{
    task->next = NULL;
    *(writer->first ? &writer->last->next : &writer->first) = task;
    writer->last = task;
}

tr_task *tr_writer_take(tr_writer *writer, bool wait)
{
    tr_task *first = writer->first;
    writer->first = NULL;
    for (tr_task *task = first; task; task = task->next) {
        if (task->only_keys_and_values) {
            task->run(task, writer->db);
            task->changed_something = true;
        } else {
            tr_tables_run(writer->db, writer->is_kept, task);
        }
    }
    return first;
}

static tr_store *create_store(const char *path)
{
    tr_store *store = TR_NEW(tr_store);
    *store = (tr_store){.path = path ? tr_copy_text(path) : NULL, .cache.last_id = TR_LOCAL_USER};
    store->earthworks.all = tr_earthworks_create();
    store->writer = tr_writer_create_in_memory(&store->db);
    store->writer->is_kept = path != NULL;
    if (path)
        store->cache.last_begun = store->cache.last_confirmed = tr_records_begin();
    return store;
}

static void free_store(tr_store *store)
{
    tr_tables_close(&store->db);
    tr_key_value_cache_free(&store->cache);
    tr_earthworks_destroy(store->earthworks.all);
    tr_claims_free(&store->claims);
    void *owned[] = {store->earthworks.unsaved.items, store->writer, store->trouble, store->path, store};
    for (size_t i = 0; i < TR_COUNT(owned); i++)
        free(owned[i]);
}

static bool load(tr_store *store, tr_error *err)
{
    tr_key_value_cache_load(store);
    return store->db.failed ? tr_fail(err, TR_FILE, "%s", store->db.fault.message) : tr_tables_load(store, err);
}

/* Any path stands for the page's storage. The piece plays even if what is stored cannot be read. */
tr_store *tr_store_open(const char *path, tr_error *err)
{
    tr_store *store = create_store(tr_records_are_offered() ? path : NULL);
    tr_error fault;
    if (!store->path || load(store, &fault))
        return store;
    free_store(store);
    tr_records_set_aside(fault.message);
    return create_store(path);
}

tr_store *tr_store_open_copy(const char *path, tr_error *err)
{
    tr_error_set(err, TR_FILE, "cannot open the data file \"%s\": a browser has none", path);
    return NULL;
}

static void commit(const tr_store *store)
{
    if (store->path)
        tr_records_commit(store->cache.last_confirmed);
}

/* Saving in every frame leaves nothing here when the frames stop, as they do in a hidden tab. The page spaces out its
 * writes. */
void tr_store_poll(tr_store *store)
{
    if (store->trouble)
        tr_key_value_cache_poll(store);
    else
        tr_key_value_cache_save(store);
    if (!store->tasks_under_way)
        return;
    tr_store_end_tasks(store, false);
    commit(store);
}

/* A browser cannot wait for its storage, so this ends once the page has the changes. */
void tr_store_flush(tr_store *store)
{
    tr_key_value_cache_save(store);
    while (store->tasks_under_way)
        tr_store_end_tasks(store, true);
    commit(store);
}

bool tr_store_has_committed(const tr_store *store, uint64_t ticket)
{
    return !store->path || ticket <= tr_records_settled();
}

bool tr_store_close(tr_store *store, tr_error *err)
{
    tr_store_flush(store);
    bool ok = !store->trouble || (!store->cache.unsaved.count && !store->earthworks.unsaved.count) ||
              tr_fail(err, TR_FILE, "cannot store the latest changes: %s", store->trouble);
    free_store(store);
    return ok;
}
