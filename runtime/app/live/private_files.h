/* The files that are never published, whatever a script or a command line says. */
#pragma once

#include <stdbool.h>

/* Starts each live page, so that a later export knows that it may replace it. */
#define TR_LIVE_PAGE_START "<!doctype html>\n<!-- A live page, written by Troupe. -->\n"

/* What a regular file is, such as "a recording", if it must stay private; else NULL. Both paths are real paths, and
 * `folder` is the script's. A file is known by its content as well as its name, so that a renamed copy is too. */
const char *tr_why_private(const char *path, const char *folder);

/* Whether some name in the path starts with a dot. `.` and `..` do not count. */
bool tr_has_dot_name(const char *path);

/* How much of two absolute paths is the same folders, with the slash after the last. */
unsigned tr_shared_folders_length(const char *path, const char *folder);

bool tr_is_live_page(const char *path);
