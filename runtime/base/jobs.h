/* The job system's interface: background work, done on threads on the desktop and in time slices in a browser. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Make this an item's first member, and cast. Until it is done, only `work` touches the item. */
typedef struct tr_job {
    void (*work)(struct tr_job *job);
    atomic_bool is_done;
} tr_job;

typedef struct {
    void *context;
    void (*submit)(void *context, tr_job *job); /* jobs begin in the order submitted */
    void (*finish)(void *context, tr_job *job); /* returns once it is done, doing it now if it has not begun */
} tr_job_system;

/* With no job system, the job is done at once. */
static inline void tr_job_submit(const tr_job_system *job_system, tr_job *job)
{
    job->is_done = false;
    if (job_system) {
        job_system->submit(job_system->context, job);
        return;
    }
    job->work(job);
    job->is_done = true;
}

static inline void tr_job_finish(const tr_job_system *job_system, tr_job *job)
{
    if (!job->is_done)
        job_system->finish(job_system->context, job);
}
