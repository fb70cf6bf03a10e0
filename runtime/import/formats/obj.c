/* Wavefront OBJ, and its MTL files. */
#include "import/assimp/assimp.h"

#include "base/encoding.h"
#include "import/side_file.h"
#include "import/text/normalise.h"
#include "import/text/words.h"

#include <assimp/material.h>
#include <string.h>
#include <strings.h>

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
    return fits || tr_import_job_typo(c->job, c->words.line, "\"%s\" needs %s, but here it has %zu numbers",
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
            return tr_import_job_typo(c->job, c->words.line,
                                      "\"%.*s\" uses a \"%s\" that is not there; they count from 1", TR_SHOWN(word),
                                      LIST_KEYWORDS[list]);
        if (!is_relative && index > c->highest[list].index) {
            c->highest[list].index = index;
            c->highest[list].line = c->words.line;
        }
        if (at == end || ++at == end)
            return true;
    }
    return tr_import_job_typo(c->job, c->words.line, "\"%.*s\" is not a corner such as 7, 7/2 or 7/2/3",
                              TR_SHOWN(word));
}

static bool check_corners(checker *c, size_t least)
{
    size_t count = 0;
    for (tr_bytes word; take_value(c, &word); count++)
        if (!check_corner(c, word))
            return false;
    return count >= least ||
           tr_import_job_typo(c->job, c->words.line, "it needs at least %zu corners, and has %zu", least, count);
}

/* Exporters add lines of their own, so one is a typo only if it holds nothing but numbers, or nearly has a keyword. */
static bool check_unknown(checker *c, tr_bytes keyword, const char *const *keywords)
{
    size_t values = 0, numeric = 0;
    for (tr_bytes word; take_value(c, &word); values++)
        numeric += strspn(word.data, "0123456789+-.,/eE") >= word.size;
    if (values && !tr_check_spelling(c->job, keyword, c->words.line, keywords))
        return false;
    return values < 2 || numeric < values ||
           tr_import_job_typo(c->job, c->words.line, "\"%.*s\" is no keyword, such as v, vt, vn or f",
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
            tr_import_job_typo(c->job, c->words.line, "\"%.*s\" needs %s, and has %zu", TR_SHOWN(keyword),
                               is_color ? "three numbers" : "one number", count));
}

static bool check_lines(checker *c, bool (*check_line)(checker *c, tr_bytes keyword))
{
    for (tr_bytes keyword; tr_take_any_word(&c->words, &keyword); tr_skip_line(&c->words))
        if (*keyword.data != '#' && !check_line(c, keyword))
            return false;
    return true;
}

/* Finds typos, where Assimp would drop a line or guess at it without a word. */
static bool check_obj(tr_import_job *job, const char *text)
{
    checker c = {job, {text, 1}};
    if (!check_lines(&c, check_obj_line) || !tr_separators_check(&c.separators, job))
        return false;
    /* Some exporters give every corner a normal or texture coordinates, and list none. */
    for (int list = 0; list < LIST_COUNT; list++)
        if (c.highest[list].index > c.counts[list] && (list == POSITIONS || c.counts[list]))
            return tr_import_job_typo(job, c.highest[list].line, "it uses \"%s\" number %zu, but the file has only %zu",
                                      LIST_KEYWORDS[list], c.highest[list].index, c.counts[list]);
    return !c.weighted_line || !c.has_unweighted ||
           tr_import_job_typo(job, c.weighted_line, "this \"v\" has four numbers, unlike the others");
}

/* Nothing in a material runs to thousands, so its commas are not in doubt. */
static bool check_mtl(tr_import_job *job, const char *text)
{
    return check_lines(&(checker){job, {text, 1}}, check_mtl_line);
}

/* Assimp drops a vertex that has a number such as `.5`. */
static void add_leading_zeros(tr_buffer *text)
{
    if (!strstr(text->items, " ."))
        return;
    tr_buffer rewritten = {0};
    const char *from = text->items, *line = from;
    for (const char *at = from; *at; at++) {
        line = *at == '\n' ? at + 1 : line;
        if (*line == 'v' && *at == '.' && at[-1] == ' ') {
            tr_buffer_append(&rewritten, from, (size_t)(at - from));
            tr_buffer_append(&rewritten, "0", 1);
            from = at;
        }
    }
    tr_buffer_append(&rewritten, from, strlen(from));
    free(text->items);
    *text = rewritten;
}

/* Assimp would read a remark after a vertex or face as more of it. */
static void blank_remarks(tr_buffer *text)
{
    for (char *mark = strchr(text->items, '#'); mark; mark = strchr(mark, '#')) {
        const char *line = mark;
        while (line > text->items && line[-1] != '\n')
            line--;
        size_t length = strcspn(mark, "\n");
        if (strchr("vflp", *line))
            memset(mark, ' ', length);
        mark += length;
    }
}

/* Assimp drops a vertex whose colour has an alpha, and divides by a fourth number, which would spoil a placeholder. */
static void fix_vertices(tr_buffer *text, tr_points *far_points)
{
    tr_rewriter rewriter = {text, far_points};
    for (tr_words words = {text->items}; *words.at;
         words.at += strcspn(words.at, "\n"), words.at += *words.at != '\0') {
        if (words.at[0] != 'v' || words.at[1] != ' ')
            continue;
        words.at++;
        tr_bytes values[7];
        size_t count = 0;
        while (count < TR_COUNT(values) && tr_take_word(&words, &values[count]))
            count++;
        double weight = 1;
        if (count == 4)
            tr_word_number(values[3], &weight);
        if (count == 7)
            memset(text->items + (values[6].data - text->items), ' ', values[6].size);
        if (count >= 3 && weight == 1)
            tr_rewrite_point(&rewriter, values);
    }
    tr_rewriter_finish(&rewriter);
}

static void normalise_obj(tr_buffer *text, tr_points *far_points)
{
    tr_normalise_lines(text);
    blank_remarks(text);
    add_leading_zeros(text);
    fix_vertices(text, far_points);
}

/* People rename the pair of files, and the old name stays inside. */
static bool find_namesake(tr_import_job *job, tr_buffer *bytes)
{
    const char *dot = strrchr(job->name, '.');
    char *name = tr_format("%.*s.mtl", (int)(dot ? (size_t)(dot - job->name) : strlen(job->name)), job->name);
    bytes->count = 0;
    bool found = tr_side_file_may_ask(job) && job->source.fetch(job->source.context, name, bytes);
    free(name);
    return found;
}

static bool is_namesake(const tr_import_job *job, const char *name)
{
    size_t stem = strlen(name) > 4 ? strlen(name) - 3 : 0;
    return stem && strncmp(name, job->name, stem) == 0;
}

static void add_library(tr_import_job *job, tr_mtl_maps *maps, const char *name, bool is_alone, tr_buffer *text)
{
    tr_buffer bytes = {0}, why = {0}, lines = {0};
    char *path = NULL;
    tr_search search = tr_side_file_search(job, name, &bytes, &path, &why);
    bool found = search == TR_FOUND ||
                 (search == TR_NOT_FOUND && is_alone && !is_namesake(job, name) && find_namesake(job, &bytes));
    if (!found) {
        tr_side_file_report(job, "material file", name, why.items);
    } else if (!tr_decode_text(bytes.items, bytes.count, &lines) || lines.items[strspn(lines.items, " \t\n")] == '<') {
        tr_import_job_warn(job,
                           tr_format("the material file \"%s\" cannot be used: it is not in the MTL format", name));
    } else if (!check_mtl(job, lines.items)) {
        free(maps->typo);
        maps->typo = tr_format("the material file \"%.300s\", %s", name, job->err->message);
    } else {
        tr_normalise_lines(&lines);
        tr_mtl_take_maps(maps, path ? path : "", lines.items, text);
    }
    free(path);
    free(bytes.items);
    free(why.items);
    free(lines.items);
}

/* Spaces part the names, but exporters leave them within names too, so only `.mtl` ends one. */
static tr_texts list_libraries(const char *line)
{
    tr_texts names = {0};
    char *all = tr_copy_text(line), *name = all;
    tr_mtl_drop_remark(all);
    for (char *gap = strchr(all, ' '); gap; gap = strchr(gap + 1, ' ')) {
        size_t quote = gap > name && gap[-1] == '"';
        if ((size_t)(gap - name) < 4 + quote || strncasecmp(gap - quote - 4, ".mtl", 4) != 0)
            continue;
        TR_PUSH(names, tr_copy(name, (size_t)(gap - name)));
        name = gap + strspn(gap, " ");
        gap = name - 1;
    }
    if (*name)
        TR_PUSH(names, tr_copy_text(name));
    free(all);
    return names;
}

/* Always gives Assimp a file, so that it makes no guesses of its own. */
static void fetch_materials(tr_import_job *job, tr_mtl_maps *maps, const char *line, tr_buffer *text)
{
    tr_texts names = list_libraries(line);
    tr_side_files_expect(job, &names);
    TR_EACH (name, names)
        add_library(job, maps, *name, names.count == 1, text);
    tr_buffer_print(text, "# Assimp refuses a file of only a few bytes.\n");
    tr_texts_free(&names);
}

/* Assimp makes up this grey, both for faces with no material and for a material that no file defines. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    const struct aiMaterial *material = scene->mMaterials[index];
    struct aiColor4D diffuse = {0};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    return diffuse.r == 0.6F && diffuse.g == 0.6F && diffuse.b == 0.6F &&
           tr_material_number(material, AI_MATKEY_SHININESS, 0) == 0 &&
           tr_material_number(material, AI_MATKEY_OPACITY, 1) == 1;
}

/* OBJ has no mark at its end, so a cut shows only if it leaves a vertex or face unfinished. */
static bool ends_within_line(const tr_buffer *text)
{
    const char *end = text->items + text->count, *line = end;
    while (line > text->items && line[-1] != '\n')
        line--;
    if (line == end || !strchr("vf", *line) || !strchr(" \t", line[1]))
        return false;
    int words = 0;
    for (const char *at = line; *at; at += strspn(at, " \t"), words++)
        at += strcspn(at, " \t");
    return words < 4 || end[-1] == '/';
}

static bool read_obj(tr_import_job *job, tr_bytes file)
{
    tr_mtl_maps maps = {0};
    tr_points far_points = {0};
    const tr_dialect dialect = {"OBJ",
                                "obj",
                                .is_default_material = is_default_material,
                                .fetch = fetch_materials,
                                .maps = &maps,
                                .far_points = &far_points};
    tr_buffer text = {0};
    bool read = tr_file_text(job, file, &text) &&
                (!ends_within_line(&text) || tr_import_job_fail(job, "the OBJ file is cut short")) &&
                check_obj(job, text.items);
    if (read)
        normalise_obj(&text, &far_points);
    read = read && tr_assimp_read(job, tr_bytes_of(&text), &dialect) &&
           (!maps.typo || tr_import_job_fail(job, "%s", maps.typo));
    tr_mtl_maps_free(&maps);
    free(far_points.items);
    free(text.items);
    return read;
}

static bool recognise_obj(const tr_file_head *head)
{
    return head->is_text && (tr_has_line(head->text, "v") || tr_has_line(head->text, "mtllib"));
}

const tr_format_reader TR_OBJ_READER = {recognise_obj, read_obj};
