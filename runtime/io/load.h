/* Loads a model or image from a file or URL, on a thread of its own: fetches it, and cooks it in the importer
 * process unless the cache already holds the result. */
#pragma once

#include "asset/model.h"
#include "base/error.h"
#include "base/text.h"

typedef struct tr_load tr_load;

/* `importer` is the path of the program troupe-import. Both texts are copied. */
tr_load *tr_load_start(const char *location, const char *importer);

/* Whether it has ended, having waited at most that long for it to. */
bool tr_load_wait(tr_load *load, double seconds);

/* Bytes downloaded so far, and expected in all (0 if unknown). */
void tr_load_progress(tr_load *load, uint64_t *received, uint64_t *expected);

/* Waits for the end, and frees the load. The model is the caller's alone. NULL on failure, with an error that names
 * the location and the cause. */
tr_model *tr_load_finish(tr_load *load, tr_error *err);

/* Stops it promptly, and frees it. */
void tr_load_cancel(tr_load *load);
