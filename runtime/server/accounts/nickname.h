/* Visitors' names and lines, made fit to show to others. The caller frees each result. */
#pragma once

#include "base/error.h"

enum { TR_LONGEST_NICKNAME = 32 }; /* in characters */

/* With single spaces, and nothing that is invisible or turns the text around it. NULL if that leaves no name. */
char *tr_nickname_tidy(const char *wanted, tr_error *err);

/* The same for names that differ only in case, width, spacing or how their accents are spelt. */
char *tr_nickname_key(const char *name);

/* One line: control characters become spaces, and those at its ends go. */
char *tr_line_tidy(const char *text);
