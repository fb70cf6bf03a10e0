#include "server/store/writer.h"

#include "base/text.h"
#include "base/thread.h"
#include "server/store/schema.h"

#include <pthread.h>

typedef struct {
    tr_task *first, *last;
} task_list;

struct tr_writer {
    tr_database *db;
    tr_data_file *file;
    pthread_t thread;
    bool threaded;
    pthread_mutex_t lock; /* guards the lists and the flags */
    pthread_cond_t changed;
    task_list writes, reads, ended;
    bool busy, stopping;
};

static void append(task_list *list, task_list more)
{
    if (!more.first)
        return;
    *(list->first ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

static void run(tr_database *db, tr_task *task)
{
    if (!db->handle)
        return;
    sqlite3_int64 changes = sqlite3_total_changes64(db->handle);
    task->run(task, db);
    tr_sql_finish(db);
    task->changed_something = sqlite3_total_changes64(db->handle) != changes;
}

static void check_file(tr_writer *writer, bool writes)
{
    if (writer->file)
        tr_data_file_check(writer->file, writer->db, writes);
}

static void commit(tr_writer *writer, tr_task *first, const tr_task *end)
{
    tr_database *db = writer->db;
    check_file(writer, true);
    tr_sql_run(db, "BEGIN IMMEDIATE", "");
    bool has_changes = false;
    for (tr_task *task = first; task != end && !db->failed; task = task->next) {
        run(db, task);
        has_changes |= task->changed_something;
    }
    if (writer->file && has_changes)
        tr_data_file_stamp(writer->file, db);
    tr_sql_run(db, "COMMIT", "");
}

static void take_fault(tr_database *db, tr_task *task)
{
    if (!db->failed)
        return;
    task->fault = tr_copy_text(db->fault.message);
    tr_database_recover(db);
}

/* If the group fails, emptying the log may make room, and a task that is too large must not sink the others. */
static void write_group(tr_writer *writer, tr_task *first)
{
    tr_database *db = writer->db;
    commit(writer, first, NULL);
    if (!db->failed)
        return;
    tr_database_recover(db);
    if (writer->file && writer->file->state == TR_FILE_IN_PLACE)
        sqlite3_wal_checkpoint_v2(db->handle, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    for (tr_task *task = first; task; task = task->next) {
        commit(writer, task, task->next);
        take_fault(db, task);
    }
}

/* Called and left with the lock held. Reading comes last, so that it never sees what may yet be rolled back. */
static void work_once(tr_writer *writer)
{
    task_list writes = writer->writes, reads = writer->reads;
    writer->writes = writer->reads = (task_list){0};
    writer->busy = true;
    pthread_mutex_unlock(&writer->lock);
    if (writes.first)
        write_group(writer, writes.first);
    for (tr_task *task = reads.first; task; task = task->next) {
        check_file(writer, false);
        run(writer->db, task);
        take_fault(writer->db, task);
    }
    pthread_mutex_lock(&writer->lock);
    append(&writer->ended, writes);
    append(&writer->ended, reads);
    writer->busy = false;
    pthread_cond_broadcast(&writer->changed);
}

static bool has_work(const tr_writer *writer)
{
    return writer->writes.first || writer->reads.first;
}

static void *work(void *data)
{
    tr_writer *writer = data;
    pthread_mutex_lock(&writer->lock);
    while (!writer->stopping)
        if (has_work(writer))
            work_once(writer);
        else
            pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

tr_writer *tr_writer_create(tr_database *db, tr_data_file *file, tr_error *err)
{
    tr_writer *writer = TR_NEW(tr_writer);
    writer->db = db;
    writer->file = file;
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->changed, NULL);
    int fault = file ? tr_try_thread(&writer->thread, work, writer) : 0;
    writer->threaded = file && !fault;
    if (!fault)
        return writer;
    tr_error_set(err, TR_LIMIT, "cannot start a thread: %s", strerror(fault));
    tr_writer_destroy(writer);
    return NULL;
}

tr_writer *tr_writer_create_in_memory(tr_database *db)
{
    TR_REQUIRE(tr_database_open(db, NULL) && tr_schema_migrate(db));
    return tr_writer_create(db, NULL, NULL);
}

void tr_writer_destroy(tr_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    if (writer->threaded)
        pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->changed);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

void tr_writer_submit(tr_writer *writer, tr_task *task)
{
    task->next = NULL;
    pthread_mutex_lock(&writer->lock);
    append(task->writes ? &writer->writes : &writer->reads, (task_list){task, task});
    pthread_cond_broadcast(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
}

tr_task *tr_writer_take(tr_writer *writer, bool wait)
{
    pthread_mutex_lock(&writer->lock);
    if (!writer->threaded && has_work(writer))
        work_once(writer);
    while (wait && (has_work(writer) || writer->busy))
        pthread_cond_wait(&writer->changed, &writer->lock);
    tr_task *ended = writer->ended.first;
    writer->ended = (task_list){0};
    pthread_mutex_unlock(&writer->lock);
    return ended;
}
