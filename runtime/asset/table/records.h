/* Splits a table's text into records with libcsv, and tells on which line each starts. */
#pragma once

#include "asset/table/table.h"

typedef struct {
    tr_buffer cells; /* trimmed, each with a NUL after it */
    size_t count;
    size_t filled, extent; /* how many cells are not empty; how many there are up to the last of those */
    uint32_t line;
} tr_csv_record;

/* The record is borrowed for the call. False stops the reading. */
typedef bool tr_csv_visitor(void *context, const tr_csv_record *record);

/* Visits each record that holds anything. False if a quote is left open or a record is too wide, but not for having
 * been stopped. */
bool tr_read_csv_records(const char *text, char separator, tr_csv_visitor *visit, void *context, tr_error *err);

/* The length of the space at the start of the text, which may be a no-break or thin one; or 0. */
size_t tr_space_length(const char *text);
