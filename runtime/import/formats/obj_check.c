#include "import/formats/obj_check.h"

#include "import/text/words.h"

#include <string.h>

enum { POSITIONS, UVS, NORMALS, LIST_COUNT };

static const char *const LIST_KEYWORDS[LIST_COUNT] = {"v", "vt", "vn"};

typedef struct {
    tr_import_job *job;
    tr_words words;
    tr_separators separators;
    size_t counts[LIST_COUNT];
    struct {
        size_t index, line;
    } highest[LIST_COUNT]; /* that a face uses, which may be before it is listed */
    bool has_unweighted;
    size_t weighted_line;
} checker;

/* Up to a remark, and on past a backslash at the end of a line. Microsoft's C library writes NaN as `1.#IND`. */
static bool take_value(checker *c, tr_bytes *word)
{
    while (tr_take_word(&c->words, word)) {
        const char *remark = memchr(word->data, '#', word->size);
        if (remark && (remark == word->data || remark[-1] != '.')) {
            word->size = (size_t)(remark - word->data);
            tr_skip_line(&c->words);
            return word->size > 0;
        }
        const char *after = c->words.at + strspn(c->words.at, " \t");
        if (word->data[word->size - 1] == '\\' && *after == '\n') {
            c->words = (tr_words){after + 1, c->words.line + 1};
            word->size--;
        }
        if (word->size)
            return true;
    }
    return false;
}

static bool take_numbers(checker *c, size_t *count, double *last)
{
    tr_bytes word;
    for (*count = 0; take_value(c, &word); ++*count)
        if (!tr_expect_number(c->job, &c->separators, word, c->words.line, last))
            return false;
    return true;
}

static bool check_listed(checker *c, int list)
{
    static const char *const needs[LIST_COUNT] = {"x y z, and may have a colour", "u v, and may have w", "x y z"};
    size_t count;
    double last = 0;
    if (!take_numbers(c, &count, &last))
        return false;
    c->counts[list]++;
    c->has_unweighted |= list == POSITIONS && count != 4;
    if (list == POSITIONS && count == 4 && last != 1 && !c->weighted_line)
        c->weighted_line = c->words.line;
    bool fits = list == POSITIONS ? count >= 3 && count <= 7 && count != 5
                : list == UVS     ? count == 2 || count == 3
                                  : count == 3;
    return fits || tr_import_job_slip(c->job, c->words.line, "\"%s\" needs %s, but here it has %zu numbers",
                                      LIST_KEYWORDS[list], needs[list], count);
}

/* Such as `7`, `7/2`, `7//3` or `-1/-1/-1`. */
static bool check_corner(checker *c, tr_bytes word)
{
    const char *at = word.data, *end = at + word.size;
    for (int list = 0; list < LIST_COUNT && at < end; list++) {
        bool is_relative = *at == '-';
        const char *digits = at += is_relative;
        size_t index = 0;
        for (; at < end && *at >= '0' && *at <= '9' && index < UINT32_MAX / 10; at++)
            index = index * 10 + (size_t)(*at - '0');
        if ((at == digits && (list == POSITIONS || is_relative)) || (at < end && *at != '/'))
            break;
        if (at > digits && (!index || (is_relative && index > c->counts[list])) &&
            (list == POSITIONS || c->counts[list]))
            return tr_import_job_slip(c->job, c->words.line,
                                      "\"%.*s\" uses a \"%s\" that is not there; they count from 1", TR_SHOWN(word),
                                      LIST_KEYWORDS[list]);
        if (!is_relative && index > c->highest[list].index) {
            c->highest[list].index = index;
            c->highest[list].line = c->words.line;
        }
        if (at == end || ++at == end)
            return true;
    }
    return tr_import_job_slip(c->job, c->words.line, "\"%.*s\" is not a corner such as 7, 7/2 or 7/2/3",
                              TR_SHOWN(word));
}

static bool check_corners(checker *c, size_t least)
{
    size_t count = 0;
    for (tr_bytes word; take_value(c, &word); count++)
        if (!check_corner(c, word))
            return false;
    return count >= least ||
           tr_import_job_slip(c->job, c->words.line, "it needs at least %zu corners, and has %zu", least, count);
}

/* Exporters add lines of their own, so one is a slip only if it holds nothing but numbers, or nearly has a keyword. */
static bool check_unknown(checker *c, tr_bytes keyword, const char *const *keywords)
{
    size_t values = 0, numeric = 0;
    for (tr_bytes word; take_value(c, &word); values++)
        numeric += strspn(word.data, "0123456789+-.,/eE") >= word.size;
    if (values && !tr_check_spelling(c->job, keyword, c->words.line, keywords))
        return false;
    return values < 2 || numeric < values ||
           tr_import_job_slip(c->job, c->words.line, "\"%.*s\" is no keyword, such as v, vt, vn or f",
                              TR_SHOWN(keyword));
}

static bool is_exactly(tr_bytes word, const char *text)
{
    return *word.data == *text && word.size == strlen(text) && memcmp(word.data, text, word.size) == 0;
}

static bool check_obj_line(checker *c, tr_bytes keyword)
{
    static const char *const unchecked[] = {"g",    "o",    "s",    "mg",   "usemtl", "mtllib", "vp",     "vc",
                                            "vw",   "deg",  "bmat", "step", "curv",   "curv2",  "surf",   "parm",
                                            "trim", "hole", "scrv", "sp",   "con",    "usemap", "maplib", NULL};
    for (int list = 0; list < LIST_COUNT; list++)
        if (is_exactly(keyword, LIST_KEYWORDS[list]))
            return check_listed(c, list);
    if (is_exactly(keyword, "f") || is_exactly(keyword, "l") || is_exactly(keyword, "p"))
        return check_corners(c, *keyword.data == 'f' ? 3 : 1);
    return tr_word_is_among(keyword, unchecked) ||
           check_unknown(c, keyword, (const char *[]){"usemtl", "mtllib", NULL});
}

static bool check_mtl_line(checker *c, tr_bytes keyword)
{
    bool is_color = tr_word_is_among(keyword, (const char *[]){"Kd", "Ks", "Ke", NULL});
    if (!is_color && !tr_word_is_among(keyword, (const char *[]){"d", "Tr", "Ns", NULL}))
        return keyword.size <= 2 ||
               tr_starts_with(keyword.data, "map_") || /* there are many such keywords, all alike */
               tr_check_spelling(c->job, keyword, c->words.line, (const char *[]){"newmtl", "map_Kd", "Kd", NULL});
    tr_words start = c->words;
    tr_bytes first;
    if (tr_take_word(&start, &first) && tr_word_is_among(first, (const char *[]){"spectral", "xyz", "-halo", NULL}))
        return true;
    size_t count;
    return take_numbers(c, &count, &(double){0}) &&
           (count <= 1 || count == 3 || (is_color && count == 4) ||
            tr_import_job_slip(c->job, c->words.line, "\"%.*s\" needs %s, and has %zu", TR_SHOWN(keyword),
                               is_color ? "three numbers" : "one number", count));
}

static bool check_lines(checker *c, bool (*check_line)(checker *c, tr_bytes keyword))
{
    for (tr_bytes keyword; tr_take_any_word(&c->words, &keyword); tr_skip_line(&c->words))
        if (*keyword.data != '#' && !check_line(c, keyword))
            return false;
    return true;
}

bool tr_check_obj(tr_import_job *job, const char *text)
{
    checker c = {job, {text, 1}};
    if (!check_lines(&c, check_obj_line) || !tr_separators_check(&c.separators, job))
        return false;
    /* Some exporters give every corner a normal or texture coordinates, and list none. */
    for (int list = 0; list < LIST_COUNT; list++)
        if (c.highest[list].index > c.counts[list] && (list == POSITIONS || c.counts[list]))
            return tr_import_job_slip(job, c.highest[list].line, "it uses \"%s\" number %zu, but the file has only %zu",
                                      LIST_KEYWORDS[list], c.highest[list].index, c.counts[list]);
    return !c.weighted_line || !c.has_unweighted ||
           tr_import_job_slip(job, c.weighted_line, "this \"v\" has four numbers, unlike the others");
}

/* Nothing in a material runs to thousands, so its commas are not in doubt. */
bool tr_check_mtl(tr_import_job *job, const char *text)
{
    return check_lines(&(checker){job, {text, 1}}, check_mtl_line);
}
