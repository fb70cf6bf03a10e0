/* Whatever the table reader is given, its columns must be equally long, and its numbers finite decimals. */
#include "asset/table/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_data_table table;
    tr_error err;
    if (tr_data_table_read(&table, data, size, &(tr_table_options){0}, &err))
        TR_EACH (column, table.columns) {
            size_t rows = 0;
            TR_EACH_CELL (cell, column->cells) {
                TR_REQUIRE(!column->is_numeric || !*cell || tr_parse_decimal(cell, &(double){0}));
                rows++;
            }
            TR_REQUIRE(rows == table.lines.count && *column->name);
        }
    tr_data_table_free(&table);
    return 0;
}
