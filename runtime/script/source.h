/* Script files: reading them however they were saved, and evaluating them so that faults can be placed. */
#pragma once

#include "script/state.h"

/* Borrowed from the script. NULL on failure. */
const tr_source *tr_source_load(tr_script *script, const char *path, tr_error *err);
void tr_sources_free(tr_script *script);

/* Adds `::troupe::Source path`, on which lib/ builds `source`. */
void tr_source_install(tr_script *script);

/* The first source that holds the text, or NULL. `place` may be NULL. */
const tr_source *tr_source_find(const tr_script *script, const char *text, const char **place);

/* The line that an editor shows for this place in the text. */
size_t tr_source_line(const tr_source *source, const char *place);

/* In the script's folder if it is there, else as given, for the working folder. The caller frees it. */
char *tr_resolve_path(const tr_script *script, const char *path);
