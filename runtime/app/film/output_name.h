/* What `-o` names: a film, one picture, or numbered pictures. */
#pragma once

#include "app/film/film_format.h"
#include "base/error.h"

/* `x-%04d.png` is taken apart, so that the user's text never becomes a format. */
typedef struct {
    const char *text;
    const tr_film_format *film;    /* NULL for pictures */
    const char *mark, *after_mark; /* NULL unless they are numbered */
    int digits;
} tr_output_name;

/* Borrows the text, which may be NULL. */
bool tr_parse_output_name(const char *text, tr_output_name *name, tr_error *err);

/* The caller frees it. */
char *tr_output_path(const tr_output_name *name, long number);
