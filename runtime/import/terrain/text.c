/* Checks and normalises ASCII grids and USGS DEMs before GDAL reads them. */
#include "base/encoding.h"
#include "import/terrain/terrain.h"
#include "import/text/words.h"

#include <ctype.h>
#include <string.h>

enum { COLUMNS, ROWS, SETTING_COUNT = 10 };

static const char *const SETTINGS[SETTING_COUNT + 1] = {
    "ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "NODATA_value"};

/* GDAL would take any word for a number, as far as it makes sense, and would not notice heights beyond those that the
 * header promises. It also thinks that the header ends at a blank line or an indent, and goes on at "nan". So the text
 * is checked, and written out again for it. */
typedef struct {
    tr_import_job *job;
    tr_words words;
    tr_separators separators;
    tr_buffer *tidy;
    double settings[SETTING_COUNT];
    size_t setting_lines[SETTING_COUNT];
} grid;

static bool read_value(tr_bytes word, double *value)
{
    *value = NAN;
    return tr_word_is(word, "null") || tr_word_number(word, value);
}

static void write_value(grid *g, tr_bytes word, double value)
{
    word = isnan(value) ? (tr_bytes){"-9999", 5} : word;
    tr_buffer_append(g->tidy, word.data, word.size - (word.data[word.size - 1] == ','));
}

static bool read_setting(grid *g, tr_bytes name)
{
    size_t line = g->words.line, which = 0;
    name.size -= name.data[name.size - 1] == ':';
    while (which < SETTING_COUNT && !tr_word_is(name, SETTINGS[which]))
        which++;
    if (which == SETTING_COUNT) /* it may be a title */
        return tr_check_spelling(g->job, name, line, SETTINGS);
    tr_bytes word, more;
    double value;
    if (!tr_take_word(&g->words, &word) || !read_value(word, &value) ||
        (tr_take_word(&g->words, &more) && read_value(more, &(double){0})) || (which <= ROWS && value != floor(value)))
        return tr_import_job_fail(g->job, "line %zu: %s must have one number, with no thousands separator", line,
                                  SETTINGS[which]);
    if (g->setting_lines[which] && value != g->settings[which])
        return tr_import_job_fail(g->job, "line %zu: %s was given already, on line %zu", line, SETTINGS[which],
                                  g->setting_lines[which]);
    if (memchr(word.data, ',', word.size))
        tr_separators_note(&g->separators, word, line);
    g->settings[which] = value;
    g->setting_lines[which] = line;
    tr_buffer_print(g->tidy, "%s ", SETTINGS[which]);
    write_value(g, word, value);
    tr_buffer_append(g->tidy, "\n", 1);
    return true;
}

static bool read_line_of_heights(grid *g, tr_bytes word, size_t *count)
{
    *count = 0;
    do {
        double value;
        if (!read_value(word, &value))
            return tr_import_job_fail(
                g->job, "line %zu: \"%.*s\" is not a height%s", g->words.line, TR_SHOWN(word),
                memchr(word.data, ',', word.size) ? "; put blanks between heights, and nothing between thousands" : "");
        tr_separators_note(&g->separators, word, g->words.line);
        write_value(g, word, value);
        tr_buffer_append(g->tidy, " ", 1);
        ++*count;
    } while (tr_take_word(&g->words, &word));
    g->tidy->items[g->tidy->count - 1] = '\n';
    return true;
}

typedef struct {
    size_t heights, lines, first_length;
    size_t odd_line, odd_length; /* the first that is not one row */
    bool is_ragged;              /* before its last line */
} tally;

/* A program may wrap its lines at any length, so they tell of a typo only where there is one for each row or column. */
static bool check_tally(const grid *g, const tally *t)
{
    double columns = g->settings[COLUMNS], rows = g->settings[ROWS];
    bool is_whole = (double)t->heights == columns * rows;
    bool is_swapped = (double)t->lines == columns && (double)t->first_length == rows && t->odd_line;
    if (is_whole && !is_swapped && !((double)t->lines == rows && t->is_ragged))
        return true;
    tr_error_set(g->job->err, TR_FILE, "its header promises %.15g by %.15g heights, but ", columns, rows);
    if (!is_whole)
        tr_error_append(g->job->err, "it holds %zu%s", t->heights, t->odd_line ? ", and " : "");
    if (t->odd_line)
        tr_error_append(g->job->err, "line %zu has %zu where ncols is %.15g", t->odd_line, t->odd_length, columns);
    else
        tr_error_append(g->job->err, ", in %zu rows where line %zu says %.15g", t->lines, g->setting_lines[ROWS], rows);
    return false;
}

static bool read_grid(grid *g)
{
    tr_bytes word;
    for (; tr_take_any_word(&g->words, &word) && isalpha((unsigned char)*word.data) && !read_value(word, &(double){0});
         tr_skip_line(&g->words))
        if (!read_setting(g, word))
            return false;
    tally t = {0};
    for (size_t length = 0; word.size; tr_take_any_word(&g->words, &word)) {
        t.is_ragged |= length != t.first_length;
        if (!read_line_of_heights(g, word, &length))
            return false;
        t.heights += length;
        t.first_length = t.lines++ ? t.first_length : length;
        if (!t.odd_line && (double)length != g->settings[COLUMNS]) {
            t.odd_line = g->words.line;
            t.odd_length = length;
        }
    }
    return check_tally(g, &t) && tr_separators_check(&g->separators, g->job);
}

bool tr_tidy_ascii_grid(tr_import_job *job, tr_bytes file, tr_buffer *text)
{
    tr_buffer decoded = {0};
    bool read = tr_file_text(job, file, &decoded) && read_grid(&(grid){job, {decoded.items, 1}, .tidy = text});
    free(decoded.items);
    return read;
}

/* A DEM is read by columns, in records of one length: each character must be one byte, and each line whole records. */
void tr_tidy_dem(tr_bytes file, tr_buffer *text)
{
    enum { RECORD = 1024, MOST_GROWTH = 8 };
    tr_buffer decoded = {0};
    tr_decode_text(file.data, file.size, &decoded);
    TR_RESERVE(*text, decoded.count);
    TR_EACH (each, decoded) {
        unsigned char byte = (unsigned char)*each;
        while (byte == '\n' && text->count % RECORD && text->count < decoded.count * MOST_GROWTH)
            TR_PUSH(*text, ' ');
        if (byte != '\n' && (byte & 0xc0) != 0x80)
            TR_PUSH(*text, (char)(byte < ' ' || byte > '~' ? ' ' : byte));
    }
    free(decoded.items);
}
