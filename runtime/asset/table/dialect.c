/* Splits the first records at each possible separator, and takes the one whose rows are most alike in width and whose
 * cells are cleanest: a data consistency measure. */
#include "asset/table/dialect.h"

#include "asset/table/numbers.h"
#include "asset/table/records.h"

#include <math.h>
#include <strings.h>

enum { SAMPLED_RECORDS = 200, FIRST_YEAR = 1000, LAST_YEAR = 3000 };

/* The earlier wins a tie, being the less likely to be part of a cell. */
static const char SEPARATORS[] = "\t;,|";

typedef struct {
    uint32_t line;
    size_t count, filled, extent, numbers, years;
    size_t suspect; /* cells that seem to hold a separator */
    bool is_comment;
} outline;

typedef struct {
    outline records[SAMPLED_RECORDS];
    size_t count;
    uint32_t first_line;
    bool is_too_wide;
} sample;

static bool seems_unsplit(const char *cell)
{
    const char *comma = strchr(cell, ',');
    return strpbrk(cell, "\t;|\"") || (comma && comma[1] != ' ');
}

static bool is_year(const char *cell)
{
    double number;
    return strlen(cell) == 4 && tr_parse_decimal(cell, &number) && number >= FIRST_YEAR && number <= LAST_YEAR;
}

static bool add_outline(void *context, const tr_csv_record *record)
{
    sample *s = context;
    if (record->line < s->first_line)
        return true;
    outline *o = &s->records[s->count++];
    *o = (outline){record->line, record->count, record->filled, record->extent,
                   .is_comment = record->cells.items[0] == '#'};
    TR_EACH_CELL (cell, record->cells) {
        bool is_number = tr_cell_is_number(cell);
        o->numbers += is_number;
        o->years += is_number && is_year(cell);
        o->suspect += !is_number && seems_unsplit(cell);
    }
    return s->count < SAMPLED_RECORDS;
}

/* A fault ends the sample early. It is reported when the whole is read. */
static void take_sample(sample *s, const char *text, char separator)
{
    s->count = 0;
    tr_error err;
    s->is_too_wide = !tr_read_csv_records(text, separator, add_outline, s, &err) && err.code == TR_LIMIT;
}

/* The commonest width from that record on; of two as common, the greater. */
static size_t usual_width(const sample *s, size_t from, bool is_trimmed)
{
    size_t best = 0, best_votes = 0;
    for (size_t i = from; i < s->count; i++) {
        size_t width = is_trimmed ? s->records[i].extent : s->records[i].count, votes = 0;
        for (size_t j = from; j < s->count; j++)
            votes += width == (is_trimmed ? s->records[j].extent : s->records[j].count);
        if (votes > best_votes || (votes == best_votes && width > best)) {
            best = width;
            best_votes = votes;
        }
    }
    return best;
}

static double consistency(const sample *s, char separator)
{
    size_t first = 0, split = 0;
    while (first < s->count && s->records[first].count < 2)
        first++;
    for (size_t i = first; i < s->count; i++)
        split += s->records[i].count > 1;
    if (!split)
        return 0;
    /* Under one name, 1,5 is a number. Several names at the top make a table, however short its rows. */
    const outline *top = &s->records[first];
    if (first &&
        (usual_width(s, first, false) < 2 || split == 1 || (separator == ',' && top->count == 2 && top->numbers == 2)))
        return 0;
    size_t width = usual_width(s, first, false);
    double score = 0;
    for (const outline *o = top; o < s->records + s->count; o++)
        if (o->count > 1)
            score += (o->count == width ? 1 : 0.5) * (1 - 0.9 * (double)o->suspect / (double)o->count);
        else if (o->suspect)
            score -= fmin(1, score / 2);
    return score;
}

static char detect_separator(sample *s, const char *text)
{
    char best = '\0';
    double best_score = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        take_sample(s, text, *separator);
        double score = s->is_too_wide ? INFINITY : consistency(s, *separator);
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best;
}

static bool is_title(const sample *s, size_t index, size_t usual, size_t widest)
{
    const outline *o = &s->records[index], *next = o + 1;
    if (index + 1 == s->count)
        return false;
    if (o->filled == 1 && o->extent < widest)
        return true;
    if (next->is_comment ? o->is_comment : !next->numbers && o->is_comment)
        return true;
    if (widest > 1)
        return o->extent < usual && next->numbers < next->filled;
    /* In a single column, the name is the text just before the numbers, or the one after a gap. */
    return !o->numbers && !next->numbers && next->line > o->line + 1;
}

static bool detect_header(const sample *s, int *line, tr_error *err)
{
    size_t widest = 0, index = 0, usual = usual_width(s, 0, true);
    for (size_t i = 0; i < s->count; i++)
        widest = s->records[i].extent > widest ? s->records[i].extent : widest;
    while (index < s->count && is_title(s, index, usual, widest))
        index++;
    if (index == s->count) {
        *line = TR_NO_HEADER;
        return true;
    }
    const outline *header = &s->records[index];
    *line = (int)header->line;
    return (header->numbers == header->years && header->numbers < header->filled) ||
           tr_fail(err, TR_FILE,
                   "line %d has numbers where the columns' names should be; give the line of the names as -header, or "
                   "-header 0 if there are none",
                   *line);
}

/* Excel's first line, such as `sep=;`. */
static char declared_separator(const char *text)
{
    text += *text == '"';
    if (strncasecmp(text, "sep=", 4) != 0 || text[4] == '\n' || (unsigned char)text[4] >= 0x80)
        return 0;
    return text[4];
}

bool tr_detect_dialect(const char *text, const tr_table_options *options, tr_table_dialect *dialect, tr_error *err)
{
    char declared = declared_separator(text);
    sample s = {.first_line = options->header_line > 0 ? (uint32_t)options->header_line : declared ? 2 : 1};
    *dialect = (tr_table_dialect){options->separator, options->header_line};
    if (!dialect->separator)
        dialect->separator = declared;
    if (!dialect->separator)
        dialect->separator = detect_separator(&s, text);
    if (dialect->header_line)
        return true;
    take_sample(&s, text, dialect->separator);
    return detect_header(&s, &dialect->header_line, err);
}
