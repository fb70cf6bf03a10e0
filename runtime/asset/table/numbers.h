/* Numbers as spreadsheets write them: with either decimal mark, grouped digits, a currency or a percent sign. */
#pragma once

#include "asset/table/table.h"

/* With either decimal mark. */
bool tr_cell_is_number(const char *cell);

/* Finds the columns of numbers, and rewrites their cells. `separator` tells which decimal mark is likely. */
bool tr_table_read_numbers(tr_data_table *table, char separator, const tr_table_options *options, tr_error *err);
