/* Normalises decimal commas, blanks and empty lines. */
#include "import/text/normalise.h"

#include <ctype.h>
#include <string.h>

static bool parts_words(char letter)
{
    return !letter || strchr(" \t\n<>", letter);
}

static bool is_decimal_comma(const char *text, const char *comma)
{
    const char *start = comma, *end = comma + 1 + strspn(comma + 1, "0123456789");
    while (start > text && isdigit((unsigned char)start[-1]))
        start--;
    if (start == comma || end == comma + 1)
        return false;
    start -= start > text && (start[-1] == '-' || start[-1] == '+');
    if (*end == 'e' || *end == 'E')
        end += 1 + strspn(end + 1, "+-0123456789");
    return (start == text || parts_words(start[-1])) && parts_words(*end);
}

void tr_normalise_decimal_commas(tr_buffer *text)
{
    for (char *comma = strchr(text->items, ','); comma; comma = strchr(comma + 1, ','))
        if (is_decimal_comma(text->items, comma))
            *comma = '.';
}

void tr_normalise_lines(tr_buffer *text)
{
    tr_buffer_append(text, "\n", 1);
    char *to = text->items, *line = to;
    for (const char *from = to, *end = to + text->count; from < end; from++) {
        if (*from == '\n') {
            while (to > line && to[-1] == ' ')
                to--;
            if (to > line)
                *to++ = '\n';
            line = to;
        } else if (*from != ' ' && *from != '\t') {
            *to++ = *from;
        } else if (to > line) {
            *to++ = ' ';
        }
    }
    *to = '\0';
    text->count = (size_t)(to - text->items);
    tr_normalise_decimal_commas(text);
}
