/* Work done off the frame's thread, by whatever the renderer's owner has for that. */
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
    void (*give)(void *context, tr_job *job);   /* they are begun in the order given */
    void (*finish)(void *context, tr_job *job); /* returns once it is done, doing it now if it has not begun */
} tr_job_system;

/* With no job system, it is done at once. */
static inline void tr_job_submit(const tr_job_system *job_system, tr_job *job)
{
    job->is_done = false;
    if (job_system) {
        job_system->give(job_system->context, job);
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
