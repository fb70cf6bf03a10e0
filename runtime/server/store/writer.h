/* The thread that owns the database. Group commit: whatever writes have queued up are one transaction, and the reads
 * follow it. */
#pragma once

#include "server/store/data_file.h"

/* Make this a task's first member, and cast. */
typedef struct tr_task {
    bool writes;
    bool only_keys_and_values; /* which a browser keeps without SQLite */
    /* On the writer's thread; again from the start, if a group that it was in is rolled back. */
    void (*run)(struct tr_task *task, tr_database *db);
    /* On the owner's thread, once it is on disk or has failed. Tasks end in the order that they ran. */
    void (*end)(struct tr_task *task);

    /* Filled in by the writer. */
    char *fault; /* or NULL; whoever frees the task frees it */
    bool changed_something;
    struct tr_task *next;
} tr_task;

typedef struct tr_writer tr_writer;

/* It takes over the file. With NULL for that, it has no thread and works inside tr_writer_take. NULL if no thread can
 * be started. */
tr_writer *tr_writer_create(tr_database *db, tr_data_file *file, tr_error *err);

/* Opens an empty database in memory, and gives a writer for it. */
tr_writer *tr_writer_create_in_memory(tr_database *db);

/* Only once every task has been taken back. */
void tr_writer_destroy(tr_writer *writer);

void tr_writer_submit(tr_writer *writer, tr_task *task);

/* The tasks that have run, linked in order; with `wait`, all that were submitted. */
tr_task *tr_writer_take(tr_writer *writer, bool wait);
