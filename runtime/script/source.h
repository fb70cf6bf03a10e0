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

bool tr_starts_command(const tr_source *source, const char *at);

/* The next place where just that command is written, or with `is_cut_short` one that starts so; or NULL. */
const char *tr_next_command_like(const tr_source *source, const char *from, const char *command, bool is_cut_short);

/* Whether some source holds the command. False for one that was typed, or put together as the script ran. */
bool tr_is_written(tr_script *script, const char *command);

/* The line that an editor shows for this place in the text. */
size_t tr_source_line(const tr_source *source, const char *place);

/* In the script's folder if it is there, else as given, for the working folder. The caller frees it. */
char *tr_resolve_path(const tr_script *script, const char *path);
