/* Reads each cell with both decimal marks, and lets those that can be read only one way decide for the rest. */
#include "asset/table/numbers.h"

#include "asset/table/records.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

enum { LONGEST_NUMBER = 100, MOST_EXPONENT_DIGITS = 3 };

typedef struct {
    char text[LONGEST_NUMBER + 16];
    size_t size;
    const char *unit; /* one of UNITS, or NULL */
} number;

static const char PERCENT[] = "%";
static const char *const UNITS[] = {PERCENT, "$", "€", "£", "¥", "₹"};

static bool skip(const char **at, const char *prefix)
{
    bool found = **at == *prefix && tr_starts_with(*at, prefix);
    *at += found ? strlen(prefix) : 0;
    return found;
}

static bool skip_minus(const char **at)
{
    return skip(at, "-") || skip(at, "\u2212") || skip(at, "\u2013");
}

static void take_unit(const char **at, number *n)
{
    const char *symbol = *at + tr_space_length(*at);
    for (size_t i = 0; *symbol && !isdigit((unsigned char)*symbol) && !n->unit && i < TR_COUNT(UNITS); i++)
        if (skip(&symbol, UNITS[i])) {
            n->unit = UNITS[i];
            *at = symbol + tr_space_length(symbol);
        }
}

static size_t take_digits(const char **at, number *n)
{
    const char *start = *at;
    while (isdigit((unsigned char)**at))
        n->text[n->size++] = *(*at)++;
    return (size_t)(*at - start);
}

/* The last group has three digits. Those before it may have two, as in India. */
static bool take_groups(const char **at, char decimal_mark, number *n)
{
    for (size_t digits = 3;;) {
        const char *next = *at + tr_space_length(*at);
        bool is_separated =
            next > *at || skip(&next, decimal_mark == '.' ? "," : ".") || skip(&next, "'") || skip(&next, "\u2019");
        if (!is_separated || !isdigit((unsigned char)*next))
            return digits == 3;
        *at = next;
        digits = take_digits(at, n);
        if (digits != 2 && digits != 3)
            return false;
    }
}

static bool take_exponent(const char **at, int *exponent)
{
    int sign = skip_minus(at) ? -1 : (skip(at, "+"), 1), digits = 0;
    for (; isdigit((unsigned char)**at) && digits < MOST_EXPONENT_DIGITS; digits++)
        *exponent = *exponent * 10 + sign * (*(*at)++ - '0');
    return digits;
}

/* Tcl reads a leading zero as octal. */
static void drop_leading_zeros(number *n, size_t start)
{
    size_t zeros = 0;
    while (start + zeros + 1 < n->size && n->text[start + zeros] == '0')
        zeros++;
    memmove(n->text + start, n->text + start + zeros, n->size - start - zeros);
    n->size -= zeros;
}

/* Moves the point two places to the left, which unlike a division rounds nothing. */
static void divide_by_hundred(number *n, size_t start)
{
    char digits[sizeof n->text];
    n->text[n->size] = '\0';
    int whole = (int)strcspn(n->text + start, ".");
    const char *fraction = n->text + start + whole + (n->text[start + (size_t)whole] == '.');
    snprintf(digits, sizeof digits, "%.*s%.*s%s", whole < 3 ? 3 - whole : 0, "00", whole, n->text + start, fraction);
    int point = whole < 3 ? 1 : whole - 2;
    n->size =
        start + (size_t)snprintf(n->text + start, sizeof n->text - start, "%.*s.%s", point, digits, digits + point);
}

static bool parse(const char *at, char decimal_mark, number *n)
{
    n->size = 0;
    n->unit = NULL;
    if (strnlen(at, LONGEST_NUMBER + 1) > LONGEST_NUMBER)
        return false;
    /* Accountants put a loss in brackets. */
    bool is_bracketed = skip(&at, "("), is_negative = is_bracketed || skip_minus(&at) || (skip(&at, "+"), false);
    take_unit(&at, n);
    is_negative = is_negative || (n->unit && skip_minus(&at));
    if (is_negative)
        n->text[n->size++] = '-';
    size_t start = n->size, digits = take_digits(&at, n);
    if (digits && digits <= 3 && n->text[start] != '0' && !take_groups(&at, decimal_mark, n))
        return false;
    if (!digits)
        n->text[n->size++] = '0';
    drop_leading_zeros(n, start);
    if (*at == decimal_mark) {
        at++;
        n->text[n->size++] = '.';
        digits += take_digits(&at, n);
    }
    int exponent = 0;
    bool has_exponent = skip(&at, "e") || skip(&at, "E");
    if (!digits || (has_exponent && !take_exponent(&at, &exponent)))
        return false;
    take_unit(&at, n);
    if ((is_bracketed && !skip(&at, ")")) || *at)
        return false;
    if (n->unit == PERCENT)
        divide_by_hundred(n, start);
    n->text[n->size] = '\0';
    if (has_exponent)
        n->size += (size_t)snprintf(n->text + n->size, sizeof n->text - n->size, "e%d", exponent);
    return !has_exponent || isfinite(strtod(n->text, NULL));
}

bool tr_cell_is_number(const char *cell)
{
    number n;
    return parse(cell, '.', &n) || parse(cell, ',', &n);
}

/* What spreadsheets, R, pandas and databases write for a missing value. */
static bool is_missing(const char *cell)
{
    static const char *const marks[] = {"",    "-",    "--",  "\u2013",  "\u2014",  "?",     ".",
                                        "..",  "NA",   "N/A", "n.a.",    "NaN",     "null",  "None",
                                        "\\N", "#N/A", "#NV", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!"};
    for (size_t i = 0; i < TR_COUNT(marks); i++)
        if (strcasecmp(cell, marks[i]) == 0)
            return true;
    return false;
}

typedef struct {
    const char *cell; /* NULL if there is none */
    uint32_t line;
} example;

/* The first cell of each sort in a column. */
typedef struct {
    example text, needs_point, needs_comma, ambiguous_point, ambiguous_comma, number, other_unit;
    size_t number_count, text_count;
} evidence;

static void note(example *first, example found)
{
    *first = first->cell ? *first : found;
}

static evidence examine(const tr_data_table *table, const tr_table_column *column)
{
    evidence e = {0};
    const uint32_t *line = table->lines.items;
    const char *unit = NULL;
    TR_EACH_CELL (cell, column->cells) {
        example here = {cell, *line++};
        number with_point, with_comma;
        bool point_fits = parse(cell, '.', &with_point), comma_fits = parse(cell, ',', &with_comma);
        if (!point_fits && !comma_fits) {
            if (!is_missing(cell) && !e.text_count++)
                e.text = here;
            continue;
        }
        const char *its_unit = point_fits ? with_point.unit : with_comma.unit;
        unit = e.number_count++ ? unit : its_unit;
        note(its_unit == unit ? &e.number : &e.other_unit, here);
        if (point_fits != comma_fits)
            note(point_fits ? &e.needs_point : &e.needs_comma, here);
        else if (strcmp(with_point.text, with_comma.text) != 0)
            note(strchr(cell, ',') ? &e.ambiguous_comma : &e.ambiguous_point, here);
    }
    return e;
}

static bool fail_at(tr_error *err, const tr_table_column *column, example at, const char *cause)
{
    return tr_fail(err, TR_FILE, "line %u: \"%.60s\" in the column \"%.60s\" %s", at.line, at.cell, column->name,
                   cause);
}

static bool fail_for_both(tr_error *err, const tr_table_column *column, example a, example b, const char *difference)
{
    fail_at(err, column, a.line > b.line ? a : b, difference);
    example first = a.line > b.line ? b : a;
    tr_error_append(err, " than \"%.60s\" on line %u; write them alike", first.cell, first.line);
    return false;
}

/* `elsewhere` is the mark that the other columns agree on. */
static bool choose_mark(const tr_table_column *column, const evidence *e, tr_decimal_mark given,
                        tr_decimal_mark elsewhere, char separator, tr_decimal_mark *mark, tr_error *err)
{
    if (e->text.cell)
        return fail_at(err, column, e->text,
                       "is not a number, as the others are; mend it, or name the column in -text, or give the line of "
                       "the names as -header");
    if (e->other_unit.cell)
        return fail_for_both(err, column, e->number, e->other_unit, "has another unit");
    if (e->needs_point.cell && e->needs_comma.cell)
        return fail_for_both(err, column, e->needs_point, e->needs_comma, "has another decimal mark");
    example decisive = e->needs_point.cell ? e->needs_point : e->needs_comma;
    *mark = e->needs_point.cell ? TR_DECIMAL_POINT : e->needs_comma.cell ? TR_DECIMAL_COMMA : given ? given : elsewhere;
    if (given && *mark != given)
        return fail_at(err, column, decisive, "does not have the decimal mark that -decimal gives");
    example doubt = e->ambiguous_comma.cell || !separator || separator == ',' ? e->ambiguous_comma : e->ambiguous_point;
    return *mark || !doubt.cell ||
           fail_at(err, column, doubt,
                   "could be a fraction, or thousands; say which with -decimal point or -decimal comma");
}

static void rewrite(tr_table_column *column, tr_decimal_mark mark)
{
    tr_buffer cells = {0};
    TR_RESERVE(cells, column->cells.count + 2);
    TR_EACH_CELL (cell, column->cells) {
        number n;
        tr_buffer_append(&cells, n.text, parse(cell, mark == TR_DECIMAL_COMMA ? ',' : '.', &n) ? n.size : 0);
        cells.count++;
    }
    free(column->cells.items);
    column->cells = cells;
}

static bool is_named(const tr_texts *names, const tr_table_column *column)
{
    TR_EACH (name, *names)
        if (strcmp(*name, column->name) == 0)
            return true;
    return false;
}

bool tr_table_read_numbers(tr_data_table *table, char separator, const tr_table_options *options, tr_error *err)
{
    evidence *all = tr_alloc(table->columns.count + 1, sizeof *all), *e = all;
    bool has_points = false, has_commas = false, ok = true;
    TR_EACH (column, table->columns) {
        *e = is_named(&options->text_columns, column) ? (evidence){0} : examine(table, column);
        column->is_numeric = e->number_count && e->number_count >= e->text_count;
        has_points |= column->is_numeric && e->needs_point.cell;
        has_commas |= column->is_numeric && e->needs_comma.cell;
        e++;
    }
    tr_decimal_mark agreed = has_points == has_commas ? TR_DECIMAL_UNKNOWN
                             : has_points             ? TR_DECIMAL_POINT
                                                      : TR_DECIMAL_COMMA;
    for (size_t i = 0; ok && i < table->columns.count; i++) {
        tr_table_column *column = &table->columns.items[i];
        tr_decimal_mark mark = TR_DECIMAL_UNKNOWN;
        ok = !column->is_numeric || choose_mark(column, &all[i], options->decimal, agreed, separator, &mark, err);
        if (ok && column->is_numeric)
            rewrite(column, mark);
    }
    free(all);
    return ok;
}
