/* Formulas, from the disk cache or from troupe-import-tex. That is slow to start, so one process sets them all. */
#pragma once

#include "load/job.h"

typedef struct tr_tex_helper tr_tex_helper;

/* The process starts with the first formula that is not in the cache. */
tr_tex_helper *tr_tex_helper_create(void);

/* Once no load is using it. Accepts NULL. */
void tr_tex_helper_free(tr_tex_helper *helper);

/* From any thread; they take turns. The model holds an outline. NULL on failure, with TR_VALUE for a mistake. */
tr_model *tr_obtain_formula(tr_tex_helper *helper, tr_load_job *job, const char *tex, tr_error *err);
