/* One load from start to end, on the calling thread: from the cache if it can be, and else from the importer. */
#pragma once

#include "io/job.h"

/* NULL on failure, with an error that gives the cause alone. */
tr_model *tr_obtain_model(tr_job *job, const char *location, tr_error *err);
