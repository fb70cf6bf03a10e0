/* The small player has no builds, claims or stored earthworks. Any that a full one has stored are left as they are. */
#include "platform/live/server/tables.h"

#include "platform/live/server/records.h"

#define NOT_INCLUDED "this page was exported without building and earthworks, since its script did not seem to use them"

typedef struct {
    tr_task task;
    void (*edit_ended)(void *context, const tr_outcome *outcome);
    tr_reading_ended *reading_ended;
    void *context;
} empty_task;

bool tr_tables_load(tr_store *store, tr_error *err)
{
    return true;
}

void tr_tables_run(tr_database *db, bool is_kept, tr_task *task)
{
    if (task->run)
        task->run(task, db);
}

void tr_tables_close(tr_database *db)
{
}

void tr_write_scripted_earthworks(tr_database *db, const tr_earthwork_list *changes, const tr_caused_changes *caused)
{
    if (tr_records_are_offered())
        tr_records_warn("Changes to the land are not being saved: " NOT_INCLUDED ".");
}

static void end_task(tr_task *task)
{
    empty_task *own = (empty_task *)task;
    if (own->edit_ended)
        own->edit_ended(own->context, &(tr_outcome){.refusal = NOT_INCLUDED});
    else
        own->reading_ended(own->context, &(tr_reading){0});
    free(own);
}

static void submit(tr_store *store, empty_task task)
{
    task.task.end = end_task;
    tr_store_enqueue(store, tr_copy(&task, sizeof task));
}

void tr_store_edit(tr_store *store, const tr_edit *edit, void (*ended)(void *context, const tr_outcome *outcome),
                   void *context)
{
    submit(store, (empty_task){.edit_ended = ended, .context = context});
}

void tr_store_read_cell(tr_store *store, tr_square cell, uint64_t after, tr_reading_ended *ended, void *context)
{
    submit(store, (empty_task){.reading_ended = ended, .context = context});
}

void tr_store_read_bundle(tr_store *store, const char *model, tr_reading_ended *ended, void *context)
{
    submit(store, (empty_task){.reading_ended = ended, .context = context});
}

void tr_store_read_outfit(tr_store *store, tr_user_id user, tr_reading_ended *ended, void *context)
{
    submit(store, (empty_task){.reading_ended = ended, .context = context});
}

tr_squares tr_store_list_cells(tr_store *store)
{
    return (tr_squares){0};
}
