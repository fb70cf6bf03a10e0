/* Outlines from the system's fonts, for the text in a formula that MathJax's own fonts lack. */
#pragma once

#include <stdbool.h>

/* For one thread at a time. */
typedef struct tr_text_shaper tr_text_shaper;

tr_text_shaper *tr_text_shaper_create(void);
void tr_text_shaper_free(tr_text_shaper *shaper); /* accepts NULL */

/* The text's width, a space, and its outlines as an SVG path: 1000 units to the em, y up from the baseline. The caller
 * frees it. NULL if no font has an outline for one of its characters. */
char *tr_text_path(tr_text_shaper *shaper, const char *text, bool is_bold, bool is_italic);
