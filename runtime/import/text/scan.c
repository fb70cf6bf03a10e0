/* Scans lines, words and numbers. */
#include "import/text/scan.h"

#include "import/job.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\f";

char *tr_scan_line(char **cursor, size_t *number)
{
    while (**cursor) {
        char *line = *cursor + strspn(*cursor, BLANKS), *end = line + strcspn(line, "\n");
        *cursor = end + (*end != '\0');
        ++*number;
        while (end > line && strchr(BLANKS, end[-1]))
            end--;
        *end = '\0';
        if (*line)
            return line;
    }
    return NULL;
}

bool tr_scan_word(const char **cursor, const char *word)
{
    const char *at = *cursor + strspn(*cursor, BLANKS);
    if (strncasecmp(at, word, strlen(word)) != 0)
        return false;
    *cursor = at + strlen(word);
    return true;
}

static bool scan_number(const char **cursor, bool decimal_comma, double *number)
{
    const char *at = *cursor + strspn(*cursor, BLANKS);
    char digits[80];
    size_t length = 0;
    for (; length < sizeof digits - 1 && at[length]; length++) {
        bool is_point = decimal_comma && at[length] == ',' && isdigit((unsigned char)at[length + 1]);
        if (!is_point && !isdigit((unsigned char)at[length]) && !strchr("+-.eE", at[length]))
            break;
        digits[length] = (char)(is_point ? '.' : at[length]);
    }
    digits[length] = '\0';
    char *end;
    double value = strtod(digits, &end);
    if (end == digits || !tr_is_sane(value))
        return false;
    *number = value;
    *cursor = at + (end - digits);
    return true;
}

bool tr_scan_number(const char **cursor, double *number)
{
    return scan_number(cursor, false, number);
}

bool tr_scan_labelled(const char **cursor, const char *label, double *number)
{
    const char *at = *cursor;
    tr_scan_word(&at, ",");
    if (!tr_scan_word(&at, label))
        return false;
    tr_scan_word(&at, ":");
    if (!scan_number(&at, true, number))
        return false;
    *cursor = at;
    return true;
}

bool tr_ends_cleanly(const char *rest)
{
    size_t gap = strspn(rest, " \t\f,;");
    return !rest[gap] || strchr("#/", rest[gap]) || (gap && isalpha((unsigned char)rest[gap]));
}

char *tr_unquote(const char *text)
{
    const char *first = strchr(text, '"'), *last = strrchr(text, '"');
    return first != last ? tr_copy(first + 1, (size_t)(last - first - 1)) : tr_copy_text(text + strspn(text, BLANKS));
}
