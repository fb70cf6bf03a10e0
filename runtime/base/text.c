/* Growable buffers, UTF-8, and small parsers. */
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

void tr_buffer_append(tr_buffer *buffer, const void *bytes, size_t size)
{
    TR_RESERVE(*buffer, buffer->count + size + 1);
    if (size)
        memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += size;
    buffer->items[buffer->count] = '\0';
}

static void print_values(tr_buffer *buffer, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values);
    TR_RESERVE(*buffer, buffer->count + size + 1);
    vsnprintf(buffer->items + buffer->count, size + 1, format, again);
    buffer->count += size;
    va_end(again);
}

void tr_buffer_print(tr_buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_values(buffer, format, values);
    va_end(values);
}

char *tr_format(const char *format, ...)
{
    tr_buffer buffer = {0};
    va_list values;
    va_start(values, format);
    print_values(&buffer, format, values);
    va_end(values);
    return buffer.items;
}

void tr_replace_text(char **place, const char *text)
{
    char *copy = text ? tr_copy_text(text) : NULL;
    free(*place);
    *place = copy;
}

bool tr_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool tr_ends_with_any_case(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

bool tr_is_url(const char *location)
{
    return strncasecmp(location, "http://", 7) == 0 || strncasecmp(location, "https://", 8) == 0;
}

void tr_texts_free(tr_texts *texts)
{
    TR_EACH (text, *texts)
        free(*text);
    free(texts->items);
    *texts = (tr_texts){0};
}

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
        length = (unsigned char)bytes[at] < 0x80 ? 1 : tr_utf8_length((const unsigned char *)bytes + at, size - at);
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
            tr_append_code_point(&text, TR_REPLACEMENT_CHARACTER);
    }
    return text.items;
}

bool tr_parse_decimal(const char *text, double *number)
{
    if (text[strspn(text, "0123456789+-.eE \t\n\r")])
        return false;
    char *end;
    *number = strtod(text, &end);
    return end != text && !end[strspn(end, " \t\n\r")] && isfinite(*number);
}

bool tr_parse_size(const char *text, double *width, double *height)
{
    const char *digits = "0123456789", *cross = text + strspn(text, digits);
    if (cross == text || tolower((unsigned char)*cross) != 'x' || !cross[1] || cross[1 + strspn(cross + 1, digits)])
        return false;
    *width = (double)strtoull(text, NULL, 10);
    *height = (double)strtoull(cross + 1, NULL, 10);
    return true;
}

enum { LONGEST_SUGGESTION = 63 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The restricted Damerau-Levenshtein distance (optimal string alignment), ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t k = 0; k <= b_length; k++) {
            size_t best = i + k;
            if (i && k) {
                best = smaller(cost[i - 1][k], cost[i][k - 1]) + 1;
                best = smaller(best, cost[i - 1][k - 1] + (size_t)!same_letter(a[i - 1], b[k - 1]));
            }
            if (i > 1 && k > 1 && same_letter(a[i - 1], b[k - 2]) && same_letter(a[i - 2], b[k - 1]))
                best = smaller(best, cost[i - 2][k - 2] + 1U);
            cost[i][k] = (unsigned char)best;
        }
    return cost[a_length][b_length];
}

void tr_suggestion_offer(tr_suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->word), other = strlen(candidate);
    if (length > LONGEST_SUGGESTION || other > LONGEST_SUGGESTION)
        return;
    size_t distance = edit_distance(suggestion->word, length, candidate, other), allowed = (length + 1) / 3;
    if (length >= 4 && strncasecmp(suggestion->word, candidate, length) == 0)
        distance = smaller(distance, allowed);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
