/* What every stage of one load shares: its settings, its progress, and whether to stop. */
#pragma once

#include "asset/model.h"
#include "base/error.h"
#include "base/text.h"

#include <stdatomic.h>

/* No stage waits or works for much longer than this, or on more than this, without asking whether to stop. */
enum { TR_LOAD_JOB_POLL_MS = 20, TR_LOAD_JOB_BLOCK_SIZE = 1 << 20 };

typedef struct {
    char *path;
    uint64_t stamp; /* from just before it was read */
} tr_side_stamp;

typedef struct {
    char *importer;
    char *language;        /* of speech, which has an importer of its own; else NULL */
    tr_texts environment;  /* for the importer; the last is NULL */
    char *cache_folder;    /* NULL if the user has no home */
    double import_seconds; /* 0 to go by the input's size */
    double stall_seconds;
    uint64_t download_limit, cache_limit;
    char *certificates; /* a file of those to trust, or NULL for the system's */

    bool guarded, urls_only, confined, keep_files, as_terrain,
        as_bytes; /* as in tr_load_options; `confined` is to `folders` */
    tr_texts allowed, folders;
    uint64_t most_bytes;
    double most_seconds, began;
    bool download_too_large;             /* set once the downloads have passed `most_bytes` */
    TR_ARRAY(tr_side_stamp) side_stamps; /* of each side file that was looked for on disk */

    atomic_bool cancelled;
    _Atomic uint64_t received, expected;
} tr_load_job;

/* Reads the environment, so call it on the thread where a script might change that. */
void tr_load_job_init(tr_load_job *job, const char *importer);
void tr_load_job_free(tr_load_job *job);

/* False, with an error, once it has been cancelled or its time is up. */
bool tr_load_job_may_continue(tr_load_job *job, tr_error *err);

/* Fills the error for a model whose files pass `most_bytes`, and is false. */
bool tr_load_job_fail_by_size(const tr_load_job *job, tr_error *err);
