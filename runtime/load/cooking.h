/* One load from start to end, on the calling thread. The model comes from the cache, or else from the importer. */
#pragma once

#include "base/blob.h"
#include "load/job.h"

/* From the bundle if there is one, and else from the location. NULL on failure, with an error that gives the cause
 * alone. If the job keeps files, a success sets `files` to a new bundle. */
tr_model *tr_obtain_model(tr_load_job *job, const char *location, const tr_blob *bundle, tr_blob **files,
                          tr_error *err);
