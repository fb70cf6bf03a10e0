#include "base/encoding.h"

#include <string.h>

enum { REPLACEMENT = 0xfffd, CTRL_Z = 0x1a };

size_t tr_utf8_length(const unsigned char *bytes, size_t available)
{
    unsigned first = bytes[0];
    if (first < 0x80)
        return 1;
    size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
    if (first < 0xc2 || first > 0xf4 || length > available)
        return 0;
    uint32_t code = first & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= smallest[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

void tr_append_code_point(tr_buffer *text, uint32_t code)
{
    static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    unsigned char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3f));
    bytes[0] = (unsigned char)(lead[length] | code);
    tr_buffer_append(text, bytes, length);
}

bool tr_is_utf8(const char *bytes, size_t size)
{
    size_t length = 1;
    for (size_t at = 0; at < size && length; at += length)
        length = tr_utf8_length((const unsigned char *)bytes + at, size - at);
    return length > 0;
}

char *tr_mend_utf8(const char *bytes, size_t size)
{
    tr_buffer text = {0};
    tr_buffer_append(&text, "", 0);
    for (size_t at = 0, length; at < size; at += length ? length : 1) {
        length = tr_utf8_length((const unsigned char *)bytes + at, size - at);
        if (length)
            tr_buffer_append(&text, bytes + at, length);
        else
            tr_append_code_point(&text, REPLACEMENT);
    }
    return text.items;
}

static uint32_t utf16_unit(const unsigned char *bytes, bool big_endian)
{
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static void decode_utf16(const unsigned char *bytes, size_t size, bool big_endian, tr_buffer *text)
{
    for (size_t at = 0; at + 1 < size; at += 2) {
        uint32_t code = utf16_unit(bytes + at, big_endian);
        uint32_t next = at + 3 < size ? utf16_unit(bytes + at + 2, big_endian) : 0;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10) + (next & 0x3ff);
            at += 2;
        } else if ((code & 0xf800) == 0xd800) {
            code = REPLACEMENT;
        }
        tr_append_code_point(text, code);
    }
}

static uint32_t from_windows_1252(unsigned char byte)
{
    static const uint16_t unlike_latin1[32] = {0x20ac, 0x81,   0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021,
                                               0x2c6,  0x2030, 0x160,  0x2039, 0x152,  0x8d,   0x17d,  0x8f,
                                               0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014,
                                               0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0x9d,   0x17e,  0x178};
    return byte >= 0x80 && byte < 0xa0 ? unlike_latin1[byte - 0x80] : byte;
}

/* Byte by byte, so that one line pasted from an old editor does not spoil the rest of a UTF-8 file. */
static void decode_bytes(const unsigned char *bytes, size_t size, tr_buffer *text)
{
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        size_t length = bytes[at] < 0x80 ? 1 : tr_utf8_length(bytes + at, size - at);
        if (!length) {
            tr_buffer_append(text, bytes + copied, at - copied);
            tr_append_code_point(text, from_windows_1252(bytes[at]));
            copied = at + 1;
        }
        at += length ? length : 1;
    }
    tr_buffer_append(text, bytes + copied, size - copied);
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

static size_t tidy(char *text, size_t size)
{
    size_t from = 0, kept = 0;
    while (size - from >= 3 && memcmp(text + from, "\xef\xbb\xbf", 3) == 0)
        from += 3;
    size = size_without_padding(text, size);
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
    const unsigned char *b = bytes;
    size_t start = text->count;
    tr_buffer_append(text, "", 0);
    bool little = size >= 2 && ((b[0] == 0xff && b[1] == 0xfe) || (size >= 4 && b[0] && !b[1] && b[2] && !b[3]));
    bool big = size >= 2 && ((b[0] == 0xfe && b[1] == 0xff) || (size >= 4 && !b[0] && b[1] && !b[2] && b[3]));
    if (little || big)
        decode_utf16(b, size, big, text);
    else if (size)
        decode_bytes(b, size, text);
    text->count = start + tidy(text->items + start, text->count - start);
    return !memchr(text->items + start, '\0', text->count - start);
}
