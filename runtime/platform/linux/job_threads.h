/* Threads that do a renderer's jobs. They start with the first job. */
#pragma once

#include "base/jobs.h"

tr_job_system *tr_job_system_create(void);

/* Once every job is done. Accepts NULL. */
void tr_job_system_destroy(tr_job_system *job_system);
