#include "server/store/earthworks.h"

#include "server/store/digging.h"
#include "server/store/state.h"

typedef struct {
    tr_task task;
    tr_store *store;
    tr_earthwork_list changes;
    tr_caused_changes caused;
    uint64_t next_id;
} save_task;

bool tr_earthwork_cache_load(tr_store *store, tr_error *err)
{
    tr_database *db = &store->db;
    for (sqlite3_stmt *row = tr_sql(db, "SELECT " TR_EARTHWORK_COLUMNS " FROM earthworks", ""); tr_sql_next(db, row);) {
        tr_earthwork work = tr_earthwork_from_row(row);
        if (!tr_earthwork_is_stored(work.id) || !tr_earthwork_check(&work, err))
            return tr_fail(err, TR_FILE, "its earthwork %lld makes no sense", (long long)work.id);
        tr_earthworks_add(store->earthworks.all, &work);
    }
    /* One that has gone may come back by an undo, so its id stays taken. */
    uint64_t last = (uint64_t)tr_sql_run(db, "SELECT seq FROM sqlite_sequence WHERE name = 'earthworks'", "");
    if (last >= tr_earthworks_next_id(store->earthworks.all, true))
        tr_store_reserve_earthwork(store, last);
    return true;
}

const tr_earthworks *tr_store_earthworks(const tr_store *store)
{
    return store->earthworks.all;
}

uint64_t tr_store_reserve_earthwork(tr_store *store, uint64_t least)
{
    uint64_t next = tr_earthworks_next_id(store->earthworks.all, true), id = next > least ? next : least;
    tr_earthworks_remove(store->earthworks.all, id);
    return id;
}

void tr_earthwork_cache_apply(tr_store *store, const tr_earthwork *change)
{
    if (change->radius > 0)
        tr_earthworks_add(store->earthworks.all, change);
    else
        tr_earthworks_remove(store->earthworks.all, change->id);
}

void tr_store_keep_earthwork(tr_store *store, uint64_t id, const tr_earthwork *work)
{
    if (work && !store->earthworks.first_unsaved)
        store->earthworks.first_unsaved = id;
    tr_earthwork_cache_apply(store, work ? work : &(tr_earthwork){id});
    TR_PUSH(store->earthworks.unsaved, id);
}

void tr_store_credit_earthwork(tr_store *store, uint64_t id, const tr_earthwork *work, tr_user_id user, uint64_t input)
{
    const tr_earthwork *whole = work ? work : tr_earthworks_get(store->earthworks.all, id);
    if (whole)
        TR_PUSH(store->earthworks.caused, (tr_caused_change){*whole, work != NULL, user, input});
}

uint64_t tr_store_first_unsaved_earthwork(const tr_store *store)
{
    return store->trouble ? 0 : store->earthworks.first_unsaved;
}

static void run_save(tr_task *task, tr_database *db)
{
    const save_task *save = (save_task *)task;
    tr_write_scripted_earthworks(db, &save->changes, &save->caused);
}

static void end_save(tr_task *task)
{
    save_task *save = (save_task *)task;
    tr_earthwork_cache *cache = &save->store->earthworks;
    /* An undo that was under way may have brought back what this removed. */
    TR_EACH (change, save->changes)
        if (task->fault || (change->radius > 0) != (tr_earthworks_get(cache->all, change->id) != NULL))
            TR_PUSH(cache->unsaved, change->id);
    cache->first_unsaved = --cache->saves_under_way || cache->unsaved.count ? save->next_id : 0;
    free(save->changes.items);
    free(save->caused.items);
    free(task->fault);
    free(save);
}

tr_task *tr_earthwork_cache_take_unsaved(tr_store *store)
{
    tr_earthwork_cache *cache = &store->earthworks;
    if (!cache->unsaved.count)
        return NULL;
    save_task *save = TR_NEW(save_task);
    *save = (save_task){
        {.writes = true, .run = run_save, .end = end_save}, store, .next_id = tr_earthworks_next_id(cache->all, true)};
    TR_EACH (id, cache->unsaved) {
        const tr_earthwork *work = tr_earthworks_get(cache->all, *id);
        TR_PUSH(save->changes, work ? *work : (tr_earthwork){*id});
    }
    save->caused = cache->caused;
    cache->caused = (tr_caused_changes){0};
    cache->unsaved.count = 0;
    cache->saves_under_way++;
    return &save->task;
}
