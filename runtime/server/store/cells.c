#include "server/store/cells.h"

#include "server/store/state.h"

typedef struct {
    tr_task task;
    tr_squares cells;
} listing_task;

static void run_listing(tr_task *task, tr_database *db)
{
    for (sqlite3_stmt *row = tr_sql(db, "SELECT DISTINCT cell_x, cell_z FROM builds", ""); tr_sql_next(db, row);)
        TR_PUSH(((listing_task *)task)->cells, (tr_square){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)});
}

/* The store reports a fault. */
static void end_listing(tr_task *task)
{
    free(task->fault);
}

tr_squares tr_store_list_cells(tr_store *store)
{
    listing_task listing = {{.run = run_listing, .end = end_listing}};
    tr_store_submit(store, &listing.task);
    tr_store_flush(store);
    return listing.cells;
}
