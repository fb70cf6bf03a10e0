/* An open store's fields, and its queue of tasks, on the thread that owns it. */
#pragma once

#include "server/store/claims.h"
#include "server/store/data_file.h"
#include "server/store/earthworks.h"
#include "server/store/key_value_cache.h"
#include "server/store/writer.h"

struct tr_store {
    char *path; /* NULL in memory, where the database and its writer wait for their first task */

    tr_data_file file;
    tr_database db;
    tr_writer *writer;
    size_t tasks_under_way;
    tr_key_value_cache cache;
    tr_earthwork_cache earthworks;
    tr_claims claims;
    tr_store_totals totals;
    char *trouble;
    double next_file_check;
    double next_probe; /* a small write that finds out whether the trouble is over */
};

/* Hands the task to the writer. */
void tr_store_enqueue(tr_store *store, tr_task *task);

/* Ends the tasks that have run, or with `wait` all of them, and notes whether the store is in trouble. */
void tr_store_end_tasks(tr_store *store, bool wait);

tr_store_totals tr_read_totals(tr_database *db);
