/* Reads CSV and TSV as people save them. docs/formats.md gives the rules. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { TR_MAX_TABLE_MEGABYTES = 256, TR_MAX_TABLE_COLUMNS = 10000, TR_MAX_TABLE_CELLS = 100000000 };

typedef enum { TR_DECIMAL_UNKNOWN, TR_DECIMAL_POINT, TR_DECIMAL_COMMA } tr_decimal_mark;

enum { TR_NO_HEADER = -1 };

/* What is zero is worked out from the file. */
typedef struct {
    char separator;
    tr_decimal_mark decimal;
    int header_line;       /* from 1, or TR_NO_HEADER */
    tr_texts text_columns; /* borrowed: the names of those that stay as they are written */
} tr_table_options;

typedef struct {
    char *name;
    tr_buffer cells; /* one for each row, each with a NUL after it */
    bool is_numeric; /* then each cell is empty, or a decimal number with no leading zero, as C and Tcl write it */
} tr_table_column;

typedef struct {
    TR_ARRAY(tr_table_column) columns;
    TR_ARRAY(uint32_t) lines; /* on which each row starts */
} tr_data_table;

/* The error gives the line and the cause, but not the file. Free the table even if this fails. */
bool tr_data_table_read(tr_data_table *table, const void *bytes, size_t size, const tr_table_options *options,
                        tr_error *err);
void tr_data_table_free(tr_data_table *table);

#define TR_EACH_CELL(cell, buffer)                                                          \
    for (const char *cell = (buffer).items; cell && cell < (buffer).items + (buffer).count; \
         cell += strlen(cell) + 1) // NOLINT(bugprone-macro-parentheses)
