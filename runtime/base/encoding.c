/* Decodes text files, and normalises their line ends. */
#include "base/encoding.h"

#include <string.h>

enum { CTRL_Z = 0x1a };

/* Some programs write out their string's terminator, pad to a block or end with DOS's mark; editors then add a line
 * end. */
static size_t size_without_padding(const char *text, size_t size)
{
    for (size_t at = size; at-- > 0;) {
        if (!text[at] || text[at] == CTRL_Z)
            size = at;
        else if (!strchr(" \t\r\n", text[at]))
            break;
    }
    return size;
}

/* In place: drops byte-order marks and padding, and makes every line end \n. Returns the new size. */
static size_t normalise(char *text, size_t size)
{
    size_t from = 0, kept = 0;
    while (size - from >= 3 && memcmp(text + from, "\xef\xbb\xbf", 3) == 0)
        from += 3;
    size = size_without_padding(text, size);
    if (!from && !memchr(text, '\r', size))
        from = kept = size; /* nothing has to move */
    for (; from < size; from++) {
        if (text[from] != '\r')
            text[kept++] = text[from];
        else if (text[from + 1] != '\n' && strncmp(text + from + 1, "\r\n", 2) != 0) /* CRLF converted twice */
            text[kept++] = '\n';
    }
    text[kept] = '\0';
    return kept;
}

bool tr_decode_text(const void *bytes, size_t size, tr_buffer *text)
{
    size_t start = text->count;
    tr_buffer_append(text, "", 0);
    if (tr_is_utf8(bytes, size))
        tr_buffer_append(text, bytes, size);
    else if (!tr_convert_to_utf8(bytes, size, text))
        return false;
    text->count = start + normalise(text->items + start, text->count - start);
    return !memchr(text->items + start, '\0', text->count - start);
}

const char *tr_encoding_advice(const tr_buffer *text)
{
    /* In UTF-16, one of the two bytes of an ASCII character is a NUL. */
    return strlen(text->items) < 2 ? "; if it is UTF-16, save it with a byte-order mark, or as UTF-8" : "";
}
