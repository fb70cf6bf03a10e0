/* What can be known of a text without any font. Lengths are in ems: multiples of the font's size. */
#pragma once

#include "scene/value.h"

/* Some ten pages. The time to break lines can grow as the square of this. */
enum { TR_MAX_TEXT_BYTES = 20000, TR_MAX_FONT_BYTES = 200 };

/* From one line to the next, whatever the script, so that every typesetter agrees on a text's height. */
#define TR_LINE_PITCH 1.3

/* Even a text that asks for no wrapping wraps here. */
#define TR_LONGEST_LINE 1000.0

typedef struct {
    double width, height;
} tr_extent;

/* Well-formed UTF-8, with no control character but newline and tab. The caller frees it. */
char *tr_text_printable(tr_text text);

/* Roughly, in a common font, when wrapped at `wrap`. An empty text has no extent. */
tr_extent tr_text_estimate(tr_text text, double wrap);

/* How many seconds a slow reader needs. */
double tr_text_reading_time(tr_text text);
