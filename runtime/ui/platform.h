/* What the controls need from where they run. platform/linux/ defines these for the program, and platform/web/ for the
 * browser. */
#pragma once

#include "base/blob.h"
#include "base/error.h"

/* Sets each of `size` + 1 flags to whether a character, as a reader sees one, begins or ends at that byte of some
 * well-formed UTF-8. A letter with its accents is one, and so is a flag or a family of emoji. */
void tr_find_character_breaks(const char *text, size_t size, bool *breaks);

/* Shows an http(s) URL that the user has agreed to, and does not wait for it. */
bool tr_open_in_browser(const char *url, tr_error *err);

/* A model's URL, or the name of one of the user's files, from what was typed or pasted. The caller frees it. NULL if it
 * is neither. */
char *tr_model_source(const char *typed, tr_error *err);

/* The bytes of such a file, with one reference; NULL on failure. */
tr_blob *tr_read_upload(const char *source, tr_error *err);
