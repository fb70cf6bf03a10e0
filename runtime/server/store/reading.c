/* Reading builds and models back, off the frame's thread. */
#include "server/store/build_rows.h"
#include "server/store/state.h"

typedef struct {
    tr_task task;
    tr_reading_ended *ended;
    void *context;
    tr_square cell;
    uint64_t after;
    tr_user_id user;
    tr_reading reading;
} read_task;

static void end_reading(tr_task *task)
{
    read_task *own = (read_task *)task;
    own->reading.fault = task->fault;
    own->ended(own->context, &own->reading);
    tr_stored_builds_free(&own->reading.builds);
    tr_blob_release(own->reading.bundle);
    free(own->reading.model);
    free(task->fault);
    free(own);
}

static void submit(tr_store *store, read_task task)
{
    task.task.end = end_reading;
    tr_store_enqueue(store, tr_copy(&task, sizeof task));
}

static void read_cell(tr_task *task, tr_database *db)
{
    read_task *own = (read_task *)task;
    sqlite3_stmt *row = tr_sql(
        db, "SELECT " TR_BUILD_COLUMNS " FROM builds WHERE cell_x = ? AND cell_z = ? AND id > ? ORDER BY id LIMIT ?",
        "iiii", own->cell.x, own->cell.z, own->after, (int64_t)TR_BUILDS_A_READING);
    while (tr_sql_next(db, row))
        TR_PUSH(own->reading.builds, tr_build_from_row(row));
}

void tr_store_read_cell(tr_store *store, tr_square cell, uint64_t after, tr_reading_ended *ended, void *context)
{
    submit(store, (read_task){{.run = read_cell}, ended, context, .cell = cell, .after = after});
}

static void read_bundle(tr_task *task, tr_database *db)
{
    tr_reading *reading = &((read_task *)task)->reading;
    sqlite3_stmt *row = tr_sql(db, "SELECT bundle FROM models WHERE hash = ?", "t", reading->model);
    if (tr_sql_next(db, row))
        reading->bundle = tr_column_blob(row, 0);
}

void tr_store_read_bundle(tr_store *store, const char *model, tr_reading_ended *ended, void *context)
{
    submit(store, (read_task){{.run = read_bundle}, ended, context, .reading.model = tr_copy_text(model)});
}

static void read_outfit(tr_task *task, tr_database *db)
{
    read_task *own = (read_task *)task;
    sqlite3_stmt *row = tr_sql(db, "SELECT model FROM outfits WHERE user = ?", "i", own->user);
    if (tr_sql_next(db, row))
        own->reading.model = tr_column_text(row, 0);
}

void tr_store_read_outfit(tr_store *store, tr_user_id user, tr_reading_ended *ended, void *context)
{
    submit(store, (read_task){{.run = read_outfit}, ended, context, .user = user});
}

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
    tr_store_enqueue(store, &listing.task);
    tr_store_flush(store);
    return listing.cells;
}
