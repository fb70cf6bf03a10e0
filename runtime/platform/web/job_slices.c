/* Runs background jobs in a time slice of each frame. */
#include "platform/web/job_slices.h"

#include "base/clock.h"

#include <string.h>

static void do_job(tr_sliced_jobs *job_system, size_t place)
{
    tr_job **waiting = job_system->waiting.items, *job = waiting[place];
    memmove(waiting + place, waiting + place + 1, (--job_system->waiting.count - place) * sizeof *waiting);
    job->work(job);
    job->is_done = true;
}

static void give(void *context, tr_job *job)
{
    tr_sliced_jobs *job_system = context;
    TR_PUSH(job_system->waiting, job);
}

static void finish(void *context, tr_job *job)
{
    tr_sliced_jobs *job_system = context;
    for (size_t place = 0; place < job_system->waiting.count && !job->is_done; place++)
        if (job_system->waiting.items[place] == job)
            do_job(job_system, place);
}

void tr_sliced_jobs_init(tr_sliced_jobs *job_system)
{
    *job_system = (tr_sliced_jobs){{job_system, give, finish}};
}

void tr_sliced_jobs_work(tr_sliced_jobs *job_system, double seconds)
{
    double end = tr_real_seconds() + seconds;
    while (job_system->waiting.count) {
        do_job(job_system, 0);
        if (tr_real_seconds() >= end)
            return;
    }
}
