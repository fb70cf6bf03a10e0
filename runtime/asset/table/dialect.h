/* Dialect detection: which character separates a table's cells, and on which line its names are. */
#pragma once

#include "asset/table/table.h"

typedef struct {
    char separator; /* NUL for a single column */
    int header_line;
} tr_table_dialect;

/* What the options give is kept. */
bool tr_detect_dialect(const char *text, const tr_table_options *options, tr_table_dialect *dialect, tr_error *err);
