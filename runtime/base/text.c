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

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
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
