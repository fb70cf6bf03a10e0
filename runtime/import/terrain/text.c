#include "base/encoding.h"
#include "import/terrain/terrain.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\n\x1a";

static bool is_word(const char *word, size_t length, const char *wanted)
{
    return length == strlen(wanted) && strncasecmp(word, wanted, length) == 0;
}

static bool is_void_mark(const char *word, size_t length)
{
    size_t signs = *word == '-' || *word == '+';
    return is_word(word + signs, length - signs, "nan") || is_word(word, length, "null");
}

static bool is_height(const char *word, size_t length)
{
    size_t digits = 0, at = *word == '-' || *word == '+';
    for (; isdigit((unsigned char)word[at]) || word[at] == '.' || word[at] == ','; at++)
        digits += word[at] > '.';
    if (digits && (word[at] == 'e' || word[at] == 'E'))
        at += 1 + strspn(word + at + 1, "+-0123456789");
    return (digits && at == length) || is_void_mark(word, length);
}

/* GDAL would take any other word for zero, and would not notice heights beyond those that the header promises. */
static bool check_heights(tr_job *job, const char *text)
{
    double columns = 0, rows = 0;
    size_t line = 1, count = 0;
    for (const char *at = text; *at;) {
        if (strchr(BLANKS, *at)) {
            line += *at++ == '\n';
            continue;
        }
        size_t length = strcspn(at, BLANKS);
        if (is_height(at, length)) {
            count++;
        } else if (!count && isalpha((unsigned char)*at)) {
            columns = is_word(at, length, "ncols") ? strtod(at + length, NULL) : columns;
            rows = is_word(at, length, "nrows") ? strtod(at + length, NULL) : rows;
            length = strcspn(at, "\n");
        } else {
            return tr_job_fail(job, "line %zu: \"%.*s\" is not a height", line, length < 40 ? (int)length : 40, at);
        }
        at += length;
    }
    return (double)count == columns * rows ||
           tr_job_fail(job, "its header promises %.15g by %.15g heights, but it holds %zu", columns, rows, count);
}

/* GDAL would think that the header ended at a blank line or an indent, and went on at a line that starts with "nan". */
static void close_up(tr_buffer *text)
{
    static const char customary_void[] = "-9999";
    tr_buffer closed = {0};
    TR_RESERVE(closed, text->count + 1);
    for (const char *at = text->items + strspn(text->items, BLANKS); *at;) {
        size_t length = strcspn(at, BLANKS), gap = strspn(at + length, BLANKS);
        if (is_void_mark(at, length))
            tr_buffer_append(&closed, customary_void, strlen(customary_void));
        else
            tr_buffer_append(&closed, at, length);
        tr_buffer_append(&closed, memchr(at + length, '\n', gap) ? "\n" : " ", 1);
        at += length + gap;
    }
    free(text->items);
    *text = closed;
}

bool tr_tidy_ascii_grid(tr_job *job, tr_bytes file, tr_buffer *text)
{
    tr_decode_text(file.data, file.size, text);
    while (text->count && !text->items[text->count - 1])
        text->count--;
    if (strlen(text->items) != text->count)
        return tr_job_fail(job, "it is corrupt: there is binary data in its text");
    if (!check_heights(job, text->items))
        return false;
    close_up(text);
    return true;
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
