/* A tokeniser that counts lines, and checks spelling and decimal separators. */
#include "import/text/words.h"

#include <string.h>
#include <strings.h>

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\f';
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool tr_take_word(tr_words *words, tr_bytes *word)
{
    const char *start = words->at;
    while (is_blank(*start))
        start++;
    const char *end = start;
    while (*end && *end != '\n' && !is_blank(*end))
        end++;
    words->at = end;
    *word = (tr_bytes){start, (size_t)(end - start)};
    return end > start;
}

bool tr_take_any_word(tr_words *words, tr_bytes *word)
{
    for (; !tr_take_word(words, word); words->at++, words->line++)
        if (!*words->at)
            return false;
    return true;
}

void tr_skip_line(tr_words *words)
{
    words->at += strcspn(words->at, "\n");
}

bool tr_word_is(tr_bytes word, const char *text)
{
    return word.size == strlen(text) && strncasecmp(word.data, text, word.size) == 0;
}

bool tr_word_is_among(tr_bytes word, const char *const *texts)
{
    while (*texts && !tr_word_is(word, *texts))
        texts++;
    return *texts != NULL;
}

const char *tr_word_meant(tr_bytes word, const char *const *texts)
{
    char *copy = tr_copy(word.data, word.size);
    tr_suggestion suggestion = {.word = copy};
    for (; *texts; texts++)
        tr_suggestion_offer(&suggestion, *texts);
    free(copy);
    return suggestion.best;
}

bool tr_check_spelling(tr_import_job *job, tr_bytes word, size_t line, const char *const *keywords)
{
    const char *meant = tr_word_is_among(word, keywords) ? NULL : tr_word_meant(word, keywords);
    return !meant ||
           tr_import_job_typo(job, line, "\"%.*s\" is no keyword (did you mean \"%s\"?)", TR_SHOWN(word), meant);
}

/* Such as `nan`, `-nan(ind)`, `inf` and `1.#QNAN0`. */
static bool spells_no_number(tr_bytes word)
{
    return tr_word_is_among(word, (const char *[]){"nan", "nan(ind)", "nan(snan)", "inf", "infinity", NULL}) ||
           (word.size > 3 && word.data[0] == '1' && word.data[2] == '#');
}

static bool convert_with_libc(tr_bytes word, double *number)
{
    char *copy = tr_copy(word.data, word.size), *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    bool converted = tr_parse_decimal(copy, number);
    free(copy);
    return converted;
}

/* Clinger's fast path: fifteen digits and their power of ten are exact in doubles, so one division rounds rightly. */
bool tr_word_number(tr_bytes word, double *number)
{
    enum { EXACT_DIGITS = 15 };
    word.size -= word.size > 1 && word.data[word.size - 1] == ',';
    size_t signs = word.size && (*word.data == '-' || *word.data == '+'), at = signs, digits = 0;
    double whole = 0, divisor = 1;
    for (; at < word.size && is_digit(word.data[at]); at++, digits++)
        whole = whole * 10 + (word.data[at] - '0');
    if (at < word.size && (word.data[at] == '.' || word.data[at] == ','))
        for (at++; at < word.size && is_digit(word.data[at]); at++, digits++, divisor *= 10)
            whole = whole * 10 + (word.data[at] - '0');
    if (at == word.size && digits && digits <= EXACT_DIGITS) {
        *number = (*word.data == '-' ? -whole : whole) / divisor;
        return true;
    }
    *number = NAN;
    return convert_with_libc(word, number) || spells_no_number((tr_bytes){word.data + signs, word.size - signs});
}

void tr_separators_note(tr_separators *separators, tr_bytes text, size_t line)
{
    for (const char *at = text.data, *end = at + text.size; at < end; at++) {
        const char *start = at;
        while (at < end && is_digit(*at))
            at++;
        if (end - at < 2 || (*at != '.' && *at != ',') || !is_digit(at[1]))
            continue;
        const char *mark = at++;
        while (at < end && is_digit(*at))
            at++;
        __typeof__(separators->point) *kind = *mark == '.' ? &separators->point : &separators->comma;
        bool has_exponent = at < end && (*at == 'e' || *at == 'E');
        if (mark == start || mark - start > 3 || *start == '0' || at - mark != 4 || has_exponent) {
            kind->is_decimal = true;
        } else if (!kind->line) {
            kind->doubtful = (tr_bytes){start, (size_t)(at - start)};
            kind->line = line;
        }
    }
}

bool tr_separators_check(const tr_separators *separators, tr_import_job *job)
{
    bool has_decimal_commas = separators->comma.is_decimal && !separators->point.is_decimal;
    const __typeof__(separators->point) *other = has_decimal_commas ? &separators->point : &separators->comma;
    return !other->line ||
           tr_import_job_typo(
               job, other->line,
               "\"%.*s\" may have a thousands separator or a decimal one; write every number with a decimal "
               "point, and nothing between its thousands",
               TR_SHOWN(other->doubtful));
}

bool tr_expect_number(tr_import_job *job, tr_separators *separators, tr_bytes word, size_t line, double *number)
{
    if (tr_word_number(word, number)) {
        tr_separators_note(separators, word, line);
        return true;
    }
    *number = 0;
    bool has_both = memchr(word.data, ',', word.size) && memchr(word.data, '.', word.size);
    return tr_import_job_typo(job, line, "\"%.*s\" is not a number%s", TR_SHOWN(word),
                              has_both ? "; put blanks between numbers, and nothing between thousands" : "");
}
