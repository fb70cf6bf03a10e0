#include "server/store/state.h"

#include "base/clock.h"
#include "base/text.h"

/* In seconds: between probes of whether trouble is over. */
static const double PROBE_INTERVAL = 1;

void tr_store_enqueue(tr_store *store, tr_task *task)
{
    if (!store->writer)
        store->writer = tr_writer_create_in_memory(&store->db);
    store->tasks_under_way++;
    tr_writer_submit(store->writer, task);
}

static void note_outcome(tr_store *store, const tr_task *task)
{
    bool mends = task->changed_something && store->trouble;
    if (!task->fault && !mends)
        return;
    free(store->trouble);
    store->trouble = task->fault ? tr_copy_text(task->fault) : NULL;
    store->next_probe = tr_real_seconds() + PROBE_INTERVAL;
}

void tr_store_end_tasks(tr_store *store, bool wait)
{
    for (tr_task *task = store->tasks_under_way ? tr_writer_take(store->writer, wait) : NULL, *next; task;
         task = next) {
        next = task->next;
        store->tasks_under_way--;
        note_outcome(store, task);
        task->end(task);
    }
}

tr_store_totals tr_read_totals(tr_database *db)
{
    return (tr_store_totals){(uint64_t)tr_sql_run(db, "SELECT builds FROM totals", ""),
                             (uint64_t)tr_sql_run(db, "SELECT model_bytes FROM totals", "")};
}

bool tr_store_has_file(const tr_store *store)
{
    return store->path != NULL;
}

const char *tr_store_trouble(const tr_store *store)
{
    return store->trouble;
}

tr_store_totals tr_store_count(const tr_store *store)
{
    return store->totals;
}

tr_user_id tr_store_plot_owner(const tr_store *store, tr_square plot)
{
    return tr_claims_owner(&store->claims, plot);
}
