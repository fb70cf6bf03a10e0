/* Picking words and numbers out of text that ends in a NUL. Each moves the cursor only when it succeeds. */
#pragma once

#include "base/text.h"

/* The next line that is not blank, trimmed and cut off with a NUL; or NULL. `number` counts all lines passed. */
char *tr_scan_line(char **cursor, size_t *number);

/* After any blanks, in any case. */
bool tr_scan_word(const char **cursor, const char *word);

/* After any blanks, a decimal number of a size that the cooked format takes. */
bool tr_scan_number(const char **cursor, double *number);

/* Such as `X: 1.5`, `X 1.5` or `X:1,5`. */
bool tr_scan_labelled(const char **cursor, const char *label, double *number);

/* Whether the number before `rest` ended where it seems to, unlike the first of `1,021.5`, `1 021` or `1O`. */
bool tr_ends_cleanly(const char *rest);

/* What lies between the first and last quotation marks, or else the whole text trimmed. The caller frees it. */
char *tr_unquote(const char *text);

static inline bool tr_is_index(double number, size_t count)
{
    return number >= 0 && number < (double)count && number == (double)(size_t)number;
}
