/* Gathers records into named columns. */
#include "asset/table/table.h"

#include "asset/table/dialect.h"
#include "asset/table/numbers.h"
#include "asset/table/records.h"
#include "base/encoding.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

typedef struct {
    tr_data_table *table;
    tr_table_dialect dialect;
    tr_buffer header;
    size_t rows_before_notes; /* all rows, unless the last are lone cells of text after a gap */
    uint32_t last_line;
    bool has_failed;
    tr_error *err;
} gathering;

/* A name that was wrapped in its cell is one line. NumPy starts its header with "# ". */
static char *tidy_name(const char *cell, bool is_first)
{
    tr_buffer name = {0};
    tr_buffer_append(&name, "", 0);
    for (const char *at = cell + (is_first && tr_starts_with(cell, "# ") ? 2 : 0); *at;) {
        size_t space = tr_space_length(at);
        if (!space || (name.count && name.items[name.count - 1] != ' '))
            tr_buffer_append(&name, space ? " " : at, 1);
        at += space ? space : 1;
    }
    return name.items;
}

static void add_columns(gathering *g, const tr_csv_record *record, bool is_header)
{
    TR_EACH_CELL (cell, record->cells)
        TR_PUSH(g->table->columns, (tr_table_column){tidy_name(is_header ? cell : "", cell == record->cells.items)});
    if (is_header)
        tr_buffer_append(&g->header, record->cells.items, record->cells.count);
}

static const char *lone_cell(const tr_csv_record *record)
{
    TR_EACH_CELL (cell, record->cells)
        if (*cell && record->filled == 1)
            return cell;
    return NULL;
}

/* A line of dashes under the names, as a rule or for columns that have no unit. */
static bool is_underline(const tr_data_table *table, const tr_csv_record *record)
{
    TR_EACH_CELL (cell, record->cells)
        if (cell[strspn(cell, "-=:")])
            return false;
    return !table->lines.count && table->columns.count > 1;
}

static bool add_row(gathering *g, const tr_csv_record *record)
{
    tr_data_table *table = g->table;
    if (record->extent > table->columns.count)
        return tr_fail(g->err, TR_FILE,
                       "line %u has %zu cells, but the table has %zu column%s; a cell that holds the separator needs "
                       "quotes round it",
                       record->line, record->extent, table->columns.count, table->columns.count == 1 ? "" : "s");
    if ((table->lines.count + 1) * table->columns.count > TR_MAX_TABLE_CELLS)
        return tr_fail(g->err, TR_LIMIT, "it has more than %d cells", TR_MAX_TABLE_CELLS);
    const char *cell = record->cells.items, *end = cell + record->cells.count;
    TR_EACH (column, table->columns) {
        size_t size = cell < end ? strlen(cell) + 1 : 0;
        tr_buffer_append(&column->cells, size ? cell : "", size ? size : 1);
        cell += size;
    }
    TR_PUSH(table->lines, record->line);
    return true;
}

static bool on_record(void *context, const tr_csv_record *record)
{
    gathering *g = context;
    tr_data_table *table = g->table;
    if ((int)record->line < g->dialect.header_line)
        return true;
    bool is_header = !table->columns.count && g->dialect.header_line != TR_NO_HEADER;
    if (!table->columns.count)
        add_columns(g, record, is_header);
    const char *lone = table->columns.count > 1 ? lone_cell(record) : NULL;
    bool follows_gap = record->line > g->last_line + 1;
    g->last_line = record->line;
    /* Files that were joined repeat the header. */
    bool repeats_header = table->columns.count > 1 && g->header.count && record->cells.count == g->header.count &&
                          memcmp(record->cells.items, g->header.items, g->header.count) == 0;
    bool is_comment = lone && record->count == 1 && (*lone == '#' || tr_starts_with(lone, "```"));
    if (is_header || repeats_header || is_comment || is_underline(table, record))
        return true;
    bool is_note = lone && !tr_cell_is_number(lone) && strchr(lone, ' ') && table->lines.count &&
                   (follows_gap || g->rows_before_notes < table->lines.count);
    g->has_failed = !add_row(g, record);
    g->rows_before_notes = is_note ? g->rows_before_notes : table->lines.count;
    return !g->has_failed;
}

static void keep_rows(tr_data_table *table, size_t count)
{
    TR_EACH (column, table->columns)
        for (size_t row = table->lines.count; row > count; row--)
            do
                column->cells.count--;
            while (column->cells.count && column->cells.items[column->cells.count - 1]);
    table->lines.count = count;
}

static bool is_summary_label(const char *cell)
{
    static const char *const words[] = {"total",          "totals",  "totale",   "totaal", "totalt", "totaux",
                                        "grand total",    "sum",     "summe",    "summa",  "suma",   "somme",
                                        "somma",          "average", "averages", "mean",   "gesamt", "gesamtsumme",
                                        "gesamtergebnis", "итог",    "Итог",     "合計",   "合计"};
    /* As whole words, since Summer and Sumatra are no sums. */
    for (size_t i = 0; i < TR_COUNT(words); i++)
        if (strncasecmp(cell, words[i], strlen(words[i])) == 0 && !isalpha((unsigned char)cell[strlen(words[i])]))
            return true;
    return false;
}

/* What a 1 in the place of a number's last digit is worth. */
static double last_digit_of(const char *number)
{
    const char *point = strchr(number, '.'), *exponent = strchr(number, 'e');
    double decimals = point ? (double)strcspn(point + 1, "e") : 0;
    return pow(10, (exponent ? strtod(exponent + 1, NULL) : 0) - decimals);
}

/* Whether the last row is labelled as a total or a mean, and in some column is that of the rows above, give or take
 * rounding. The label alone could be a name, and a constant column proves nothing. */
static bool ends_with_summary(const tr_data_table *table)
{
    bool is_labelled = false, adds_up = false;
    TR_EACH (column, table->columns) {
        const char *last = "";
        TR_EACH_CELL (cell, column->cells)
            last = cell;
        is_labelled = is_labelled || is_summary_label(last);
    }
    TR_EACH (column, table->columns) {
        if (!is_labelled || !column->is_numeric)
            continue;
        double sum = 0, last = NAN, count = 0, least = INFINITY, most = -INFINITY;
        const char *last_text = "";
        TR_EACH_CELL (cell, column->cells) {
            sum += isnan(last) ? 0 : last;
            count += !isnan(last);
            least = fmin(least, last);
            most = fmax(most, last);
            last = *cell ? strtod(cell, NULL) : NAN;
            last_text = cell;
        }
        double slack = 0.005 * fabs(last);
        bool is_total = fabs(sum - last) <= slack && (least != 0 || most != 0);
        bool is_mean =
            fabs(sum / count - last) <= fmin(slack, last_digit_of(last_text) + 1e-9 * fabs(last)) && least < most;
        adds_up = adds_up || (count > 1 && (is_total || is_mean));
    }
    return adds_up;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const tr_table_column *)a)->name, ((const tr_table_column *)b)->name);
}

/* A column with no name takes its number, or is dropped if it is empty too. */
static bool name_columns(tr_data_table *table, int header_line, tr_error *err)
{
    size_t kept = 0, number = 0;
    TR_EACH (column, table->columns) {
        number++;
        if (!*column->name) {
            free(column->name);
            column->name = column->cells.count > table->lines.count ? tr_format("%zu", number) : NULL;
        }
        tr_table_column named = *column;
        *column = (tr_table_column){0};
        if (named.name)
            table->columns.items[kept++] = named;
        else
            free(named.cells.items);
    }
    table->columns.count = kept;
    if (!kept)
        return tr_fail(err, TR_FILE, "it holds no table%s", header_line > 0 ? " from that line on" : "");
    tr_table_column *sorted = memcpy(tr_alloc(kept, sizeof *sorted), table->columns.items, kept * sizeof *sorted);
    qsort(sorted, kept, sizeof *sorted, compare_names);
    bool ok = true;
    for (size_t i = 1; ok && i < kept; i++)
        ok = compare_names(&sorted[i - 1], &sorted[i]) != 0 ||
             tr_fail(err, TR_FILE, "line %d names two columns \"%.60s\"", header_line, sorted[i].name);
    free(sorted);
    return ok;
}

static bool check_text_columns(const tr_data_table *table, const tr_texts *names, tr_error *err)
{
    TR_EACH (name, *names) {
        bool exists = false;
        TR_EACH (column, table->columns)
            exists = exists || strcmp(column->name, *name) == 0;
        if (!exists)
            return tr_fail(err, TR_VALUE, "-text names \"%.60s\", but there is no such column", *name);
    }
    return true;
}

/* A single column whose first cell is such as "1 2.5". */
static bool check_not_aligned(const tr_data_table *table, tr_error *err)
{
    const tr_table_column *column = table->columns.items;
    if (table->columns.count > 1 || !table->lines.count || !strchr(column->name, ' '))
        return true;
    const char *cell = column->cells.items, *last_space = strrchr(cell, ' ');
    return !last_space || tr_cell_is_number(cell) || !tr_cell_is_number(last_space + 1) ||
           tr_fail(err, TR_FILE, "line %u has only spaces between its cells; separate them with commas or tabs",
                   table->lines.items[0]);
}

static bool decode(const char *bytes, size_t size, tr_buffer *text, tr_error *err)
{
    if (size > (size_t)TR_MAX_TABLE_MEGABYTES << 20)
        return tr_fail(err, TR_LIMIT, "it is over the limit of %d MB", TR_MAX_TABLE_MEGABYTES);
    if (size >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0))
        return tr_fail(err, TR_FILE, "it is a workbook or an archive; save the sheet as CSV");
    if (!tr_decode_text(size ? bytes : "", size, text))
        return tr_fail(err, TR_FILE, "it is not a text file%s", tr_encoding_advice(text));
    const char *start = text->items + strspn(text->items, " \t\n");
    if (!start[strspn(start, " \t\n,;|")])
        return tr_fail(err, TR_FILE, "it holds no table");
    if (strncasecmp(start, "<!doctype", 9) == 0 || strncasecmp(start, "<html", 5) == 0 ||
        tr_starts_with(start, "<?xml"))
        return tr_fail(err, TR_FILE, "it is a web page, not CSV; use the page's link for downloading the file");
    return true;
}

bool tr_data_table_read(tr_data_table *table, const void *bytes, size_t size, const tr_table_options *options,
                        tr_error *err)
{
    *table = (tr_data_table){0};
    tr_buffer text = {0};
    gathering g = {table, .err = err};
    bool ok = decode(bytes, size, &text, err) && tr_detect_dialect(text.items, options, &g.dialect, err) &&
              tr_read_csv_records(text.items, g.dialect.separator, on_record, &g, err) && !g.has_failed;
    free(text.items);
    free(g.header.items);
    if (ok)
        keep_rows(table, g.rows_before_notes);
    ok = ok && name_columns(table, g.dialect.header_line, err) &&
         check_text_columns(table, &options->text_columns, err) &&
         (options->text_columns.count || check_not_aligned(table, err)) &&
         tr_table_read_numbers(table, g.dialect.separator, options, err);
    if (ok && ends_with_summary(table))
        keep_rows(table, table->lines.count - 1);
    return ok;
}

void tr_data_table_free(tr_data_table *table)
{
    TR_EACH (column, table->columns) {
        free(column->name);
        free(column->cells.items);
    }
    free(table->columns.items);
    free(table->lines.items);
}
