/* The interface through which a script gets models, images, sounds and terrains. app/importer_loader.c implements it
 * with downloads and the importer process; a platform that has neither can give its own. */
#pragma once

#include "asset/model.h"
#include "base/error.h"
#include "script/used_files.h"
#include "stage/stage.h"

/* A formula's location is this, and then its TeX. Its model holds an outline. */
#define TR_FORMULA_SCHEME "tex:"
enum { TR_MAX_TEX_BYTES = 10000 };

/* Borrowed for the call. */
typedef struct {
    const char *location; /* a path, a URL or a formula */
    bool as_terrain;
    bool as_bytes;              /* not cooked: the model holds the file */
    bool is_restricted;         /* it may not connect to private addresses */
    const char *const *allowed; /* HOST:PORT that it may connect to even so, ending with NULL; or NULL */
    const char *const *folders; /* the only trees that local files may come from, ending with NULL; or NULL for any */
    void **kept;                /* for what the loader keeps between one script's loads; NULL at first */
} tr_loader_request;

/* Each load that `start` returns is freed by exactly one of `finish` and `cancel`. */
typedef struct {
    const void *context; /* must outlive the script */
    void *(*start)(const void *context, const tr_loader_request *request);
    /* Whether it has ended, having waited at most that long for it to. */
    bool (*wait)(void *load, double seconds);
    tr_download_progress (*progress)(void *load);
    /* Notes in `used`, which may be NULL, the side files that it looked for. The caller owns the model. NULL on
     * failure, with an error that names the location and the cause. */
    tr_model *(*finish)(void *load, tr_used_files *used, tr_error *err);
    void (*cancel)(void *load);
    bool cannot_block;           /* so a top level that has already waited once pauses for a load, as a handler does */
    void (*release)(void *kept); /* once the script has no loads left; may be NULL */
    /* Where speech cannot be cooked: has the platform say the text, in place of what it is saying. Else NULL. */
    void (*speak)(const char *language, const char *text);
} tr_loader;
