/* Decodes text files, and normalises their line ends. */
#include "base/encoding.h"

#include <string.h>
#include <unicode/ucnv.h>

enum { CTRL_Z = 0x1a, MOST_UTF8_FOR_A_BYTE = 3 };

/* Appends bytes that are not UTF-8 already. False if there are more of them than ICU can count. */
static bool convert(const char *bytes, size_t size, tr_buffer *text)
{
    if (size > INT32_MAX)
        return false;
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_size = 0;
    const char *marked = ucnv_detectUnicodeSignature(bytes, (int32_t)size, &mark_size, &status);
    if (mark_size == sizeof(UChar))
        size -= size % sizeof(UChar); /* a lone byte after UTF-16 is padding, such as Ctrl-Z */
    size_t room = size < INT32_MAX / MOST_UTF8_FOR_A_BYTE ? size * MOST_UTF8_FOR_A_BYTE : INT32_MAX;
    TR_RESERVE(*text, text->count + room + 1);
    int32_t length = ucnv_convert("UTF-8", marked ? marked : "windows-1252", text->items + text->count, (int32_t)room,
                                  bytes, (int32_t)size, &status);
    text->count += U_SUCCESS(status) ? (size_t)length : 0;
    text->items[text->count] = '\0';
    return U_SUCCESS(status);
}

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
    else if (!convert(bytes, size, text))
        return false;
    text->count = start + normalise(text->items + start, text->count - start);
    return !memchr(text->items + start, '\0', text->count - start);
}

const char *tr_encoding_advice(const tr_buffer *text)
{
    /* In UTF-16, one of the two bytes of an ASCII character is a NUL. */
    return strlen(text->items) < 2 ? "; if it is UTF-16, save it with a byte-order mark, or as UTF-8" : "";
}
