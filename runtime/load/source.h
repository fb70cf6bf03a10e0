/* Where a model and its side files come from: the disk, the web or a bundle, and only one. Errors give the cause
 * alone. */
#pragma once

#include "load/bundle.h"
#include "load/fetch.h"

typedef struct {
    tr_cache *cache;
    const char *location;
    char *name;          /* the main file's, without its folder */
    char *base;          /* what side files are relative to: a real folder, or a URL */
    tr_fetcher *fetcher; /* NULL unless it is on the web */
    tr_bundle bundle;    /* empty unless it is in one */
    tr_content main;
    tr_bundle used;      /* every name that has been asked for; with the files themselves only if they are to be kept */
    uint64_t bytes_used; /* counted only under a limit */
    bool too_large;
} tr_load_source;

/* Gets at least the main file's digest. Close the source even if this fails. */
bool tr_load_source_open(tr_load_source *source, tr_cache *cache, const char *location, tr_error *err);
bool tr_load_source_open_bundle(tr_load_source *source, tr_cache *cache, const tr_blob *bundle, tr_error *err);
void tr_load_source_close(tr_load_source *source);

/* Gets the main file's bytes too. Its digest changes if the file just has. */
bool tr_load_source_read_main(tr_load_source *source, tr_error *err);

/* On success, drop the content's bytes afterwards. The message is empty if the file simply is not there. */
bool tr_load_source_side_file(tr_load_source *source, const char *name, tr_need need, tr_content *content,
                              tr_error *err);

/* For starting again, when what an old result depended on has changed. */
void tr_load_source_forget_side_files(tr_load_source *source);

/* False if the load has passed a limit, which the importer may have taken for a mere missing file. */
bool tr_load_source_kept_limits(tr_load_source *source, tr_error *err);

/* A hint, so that downloads can overlap. */
void tr_load_source_expect(tr_load_source *source, const char *name);
