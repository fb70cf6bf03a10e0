/* A job system with no thread: its jobs wait until the frame's loop has time for them. */
#pragma once

#include "base/jobs.h"
#include "base/memory.h"

typedef struct {
    tr_job_system job_system;
    TR_ARRAY(tr_job *) waiting;
} tr_sliced_jobs;

/* It must not move afterwards. */
void tr_sliced_jobs_init(tr_sliced_jobs *job_system);

/* Does jobs until that long has passed, and at least one if any is waiting. */
void tr_sliced_jobs_work(tr_sliced_jobs *job_system, double seconds);
