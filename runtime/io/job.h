/* What every stage of one load shares: its settings, its progress, and whether to stop. */
#pragma once

#include "asset/model.h"
#include "base/error.h"

#include <stdatomic.h>

/* No stage waits or works for much longer than this, or on more than this, without asking whether to stop. */
enum { TR_JOB_POLL_MS = 20, TR_JOB_BLOCK_SIZE = 1 << 20 };

typedef struct {
    char *importer;
    tr_texts environment;  /* for the importer; the last is NULL */
    char *cache_folder;    /* NULL if the user has no home */
    double import_seconds; /* 0 to go by the input's size */
    double stall_seconds;
    uint64_t download_limit, cache_limit;
    atomic_bool cancelled;
    _Atomic uint64_t received, expected;
} tr_job;

/* Reads the environment, so call it on the thread where a script might change that. */
void tr_job_init(tr_job *job, const char *importer);
void tr_job_free(tr_job *job);

/* False, with an error, once it has been cancelled. */
bool tr_job_may_continue(tr_job *job, tr_error *err);
