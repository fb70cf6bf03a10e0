/* Loads a model or image from a file or URL, on a thread of its own: fetches it, and cooks it in the importer
 * process unless the cache already holds the result. */
#pragma once

#include "asset/model.h"
#include "base/blob.h"
#include "base/error.h"
#include "base/text.h"

typedef struct tr_load tr_load;

/* `importer` is the path of the program troupe-import. Both texts are copied. */
tr_load *tr_load_start(const char *location, const char *importer);

/* For what strangers name. Zeroed but for `importer`, it is the same as tr_load_start. All is copied. */
typedef struct {
    const char *importer;
    bool guarded;               /* every connection, after resolving and after each redirect, obeys the address rule */
    const char *const *allowed; /* HOST:PORT that are excepted from it, ending with NULL; or NULL */
    bool urls_only;
    const char *const *folders; /* the only trees that local files may come from, ending with NULL; or NULL for any */
    uint64_t most_bytes;        /* of all its files together, and 0 for the usual limit */
    double most_seconds;        /* for the whole load, and 0 for none */
    bool as_terrain;            /* by troupe-import-terrain, which lies beside the importer */
    bool as_bytes;              /* not cooked: the model holds the file */
    bool keep_files;            /* for tr_load_take_files */
    struct tr_tex_helper *tex;  /* if given, the location is TeX for it to set; it must outlive the load */
} tr_load_options;

tr_load *tr_load_start_with(const char *location, const tr_load_options *options);

/* A bundle is a model's original files, in a permanent format. Loading one touches no other file and no network. */
tr_blob *tr_bundle_of_file(const char *name, const void *bytes, size_t size);
tr_load *tr_load_start_bundle(tr_blob *bundle, const tr_load_options *options); /* retains it */

/* Once it has ended, and before tr_load_finish: a bundle of every file that it used, which the caller releases.
 * NULL if it failed, or was not to keep them. */
tr_blob *tr_load_take_files(tr_load *load);

/* Once it has ended, well or not, and before tr_load_finish: visits each side file that it looked for on disk, with
 * what tr_file_stamp gave at the time. */
void tr_load_each_side_file(const tr_load *load, void (*visit)(void *context, const char *path, uint64_t stamp),
                            void *context);

/* Whether it has ended, having waited at most that long for it to. */
bool tr_load_wait(tr_load *load, double seconds);

/* Bytes downloaded so far, and expected in all (0 if unknown). */
void tr_load_progress(tr_load *load, uint64_t *received, uint64_t *expected);

/* Waits for the end, and frees the load. The model is the caller's alone. NULL on failure, with an error that names
 * the location and the cause. */
tr_model *tr_load_finish(tr_load *load, tr_error *err);

/* Whether a load failed because the file is to be loaded `as_terrain`. */
bool tr_load_met_terrain(const tr_error *err);

/* Stops it promptly, and frees it. */
void tr_load_cancel(tr_load *load);
