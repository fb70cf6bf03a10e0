/* Takes an import from its start to its model. */
#pragma once

#include "import/job.h"

/* Reads the main file and ends the job. The model, or NULL with the job's error filled in. */
tr_model *tr_import_job_run(tr_import_job *job, bool (*read)(tr_import_job *job, tr_bytes file), tr_bytes file);
