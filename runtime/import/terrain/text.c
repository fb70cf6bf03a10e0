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

static bool is_height(const char *word, size_t length)
{
    size_t signs = *word == '-' || *word == '+', digits = 0, at = signs;
    for (; isdigit((unsigned char)word[at]) || word[at] == '.' || word[at] == ','; at++)
        digits += word[at] > '.';
    if (digits && (word[at] == 'e' || word[at] == 'E'))
        at += 1 + strspn(word + at + 1, "+-0123456789");
    return (digits && at == length) || is_word(word + signs, length - signs, "nan") || is_word(word, length, "null");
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

/* Without blank lines and indents, at which GDAL would think that the header had ended. */
static void close_up(tr_buffer *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->count; i++)
        if (!strchr(BLANKS, text->items[i]) || (kept && text->items[kept - 1] != '\n'))
            text->items[kept++] = text->items[i];
    text->items[text->count = kept] = '\0';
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
