/* A thread pool for the job system. */
#include "platform/linux/job_threads.h"

#include "base/thread.h"

#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 7 };

typedef struct {
    tr_job_system job_system;
    pthread_mutex_t lock;
    pthread_cond_t given, done;
    TR_ARRAY(tr_job *) waiting;
    TR_ARRAY(pthread_t) threads;
    bool is_dismissed;
} pool;

/* Called with the lock, which it lets go of meanwhile. */
static void do_job(pool *p, size_t place)
{
    tr_job *job = p->waiting.items[place];
    memmove(p->waiting.items + place, p->waiting.items + place + 1, (--p->waiting.count - place) * sizeof(tr_job *));
    pthread_mutex_unlock(&p->lock);
    job->work(job);
    pthread_mutex_lock(&p->lock);
    job->is_done = true;
    pthread_cond_broadcast(&p->done);
}

static void *serve(void *context)
{
    pool *p = context;
    pthread_mutex_lock(&p->lock);
    while (!p->is_dismissed)
        if (p->waiting.count)
            do_job(p, 0);
        else
            pthread_cond_wait(&p->given, &p->lock);
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* One core is left for the frame's thread, which joins in when it has to wait. */
static void start_threads(pool *p)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    do
        TR_PUSH(p->threads, tr_start_thread(serve, p));
    while ((long)p->threads.count < cores - 1 && p->threads.count < MOST_THREADS);
}

static void give(void *context, tr_job *job)
{
    pool *p = context;
    if (!p->threads.count)
        start_threads(p);
    pthread_mutex_lock(&p->lock);
    TR_PUSH(p->waiting, job);
    pthread_cond_signal(&p->given);
    pthread_mutex_unlock(&p->lock);
}

/* If it has begun, the first in line. */
static size_t place_of(const pool *p, const tr_job *job)
{
    for (size_t i = 0; i < p->waiting.count; i++)
        if (p->waiting.items[i] == job)
            return i;
    return 0;
}

static void finish(void *context, tr_job *job)
{
    pool *p = context;
    pthread_mutex_lock(&p->lock);
    while (!job->is_done)
        if (p->waiting.count)
            do_job(p, place_of(p, job));
        else
            pthread_cond_wait(&p->done, &p->lock);
    pthread_mutex_unlock(&p->lock);
}

tr_job_system *tr_job_system_create(void)
{
    pool *p = TR_NEW(pool);
    p->job_system = (tr_job_system){p, give, finish};
    pthread_mutex_init(&p->lock, NULL);
    pthread_cond_init(&p->given, NULL);
    pthread_cond_init(&p->done, NULL);
    return &p->job_system;
}

void tr_job_system_destroy(tr_job_system *job_system)
{
    if (!job_system)
        return;
    pool *p = job_system->context;
    pthread_mutex_lock(&p->lock);
    p->is_dismissed = true;
    pthread_cond_broadcast(&p->given);
    pthread_mutex_unlock(&p->lock);
    TR_EACH (thread, p->threads)
        pthread_join(*thread, NULL);
    pthread_cond_destroy(&p->done);
    pthread_cond_destroy(&p->given);
    pthread_mutex_destroy(&p->lock);
    free(p->threads.items);
    free(p->waiting.items);
    free(p);
}
