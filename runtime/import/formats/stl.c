/* STL, binary or text. */
#include "import/assimp/assimp.h"

#include "import/text/normalise.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { HEADER_SIZE = 84, FACE_SIZE = 50 };

static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return true;
}

static const tr_dialect DIALECT = {"STL", "stl", .ignores_normals = true, .is_default_material = is_default_material};

static size_t binary_size(tr_bytes file)
{
    return HEADER_SIZE + (file.size < HEADER_SIZE ? 0 : (size_t)tr_little_endian(file.data + 80, 4) * FACE_SIZE);
}

/* Some programs write the keywords in capitals, which Assimp does not know. */
static void lower_keywords(char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n"), keywords = strncasecmp(text, "solid", 5) == 0 ? 5 : length;
        for (size_t i = 0; i < keywords; i++)
            text[i] = (char)tolower((unsigned char)text[i]);
        text += length + 1;
    }
}

/* Some programs leave out `endsolid`, and some add remarks after it. */
static bool ends_properly(const tr_buffer *text)
{
    for (size_t at = text->count; at-- > 1;) {
        const char *line = text->items + at;
        if (line[-1] != '\n')
            continue;
        if (tr_starts_with(line, "endsolid") || tr_starts_with(line, "endfacet"))
            return true;
        if (tr_starts_with(line, "facet") || tr_starts_with(line, "solid"))
            return false;
    }
    return false;
}

/* Assimp skips a word that it does not know, and joins whatever vertices are left in threes. */
static bool check_facets(tr_import_job *job, const char *text)
{
    tr_words words = {text, 1};
    tr_separators separators = {0};
    size_t corners = 0, numbers = 3; /* of the facet, and of the vertex, in hand */
    bool after_vertex = false, sound = true;
    for (tr_bytes word; sound && tr_take_any_word(&words, &word);) {
        double number;
        if (numbers < 3) {
            sound = tr_expect_number(job, &separators, word, words.line, &number);
            after_vertex = ++numbers == 3;
            continue;
        }
        if (after_vertex && tr_word_number(word, &number))
            sound = tr_import_job_typo(job, words.line, "this vertex has more than three numbers");
        after_vertex = false;
        if (tr_word_is(word, "vertex")) {
            corners++;
            numbers = 0;
        } else if (tr_word_is(word, "solid") || tr_word_is(word, "endsolid")) {
            tr_skip_line(&words);
        } else if (tr_word_is(word, "endfacet") || tr_word_is(word, "facet")) {
            if (corners != 3 && (corners || tr_word_is(word, "endfacet")))
                sound = tr_import_job_typo(job, words.line, "the facet that ends here has %zu of \"vertex\", not 3",
                                           corners);
            corners = 0;
        } else if (sound && isalpha((unsigned char)*word.data) &&
                   !tr_word_is_among(word, (const char *[]){"outer", "loop", "endloop", "normal", NULL})) {
            sound = tr_check_spelling(job, word, words.line, (const char *[]){"facet", "normal", "vertex", NULL});
        }
    }
    return sound && tr_separators_check(&separators, job);
}

static bool read_text(tr_import_job *job, tr_buffer *text)
{
    bool is_sound = check_facets(job, text->items);
    tr_normalise_lines(text);
    lower_keywords(text->items);
    if (!ends_properly(text))
        return tr_import_job_fail(job, "the STL file is cut short");
    if (!is_sound)
        return false;
    tr_points far_points = {0};
    tr_rewriter rewriter = {text, &far_points};
    for (const char *at = text->items; (at = strstr(at, "vertex ")); at++)
        tr_rewrite_points(&rewriter, at + strlen("vertex "), 1);
    tr_rewriter_finish(&rewriter);
    tr_dialect dialect = DIALECT;
    dialect.far_points = &far_points;
    bool read = tr_assimp_read(job, tr_bytes_of(text), &dialect);
    free(far_points.items);
    return read;
}

static bool read_stl(tr_import_job *job, tr_bytes file)
{
    /* A binary file's header may begin with "solid" too. */
    tr_buffer text = {0};
    bool read;
    if (binary_size(file) != file.size && tr_file_text(job, file, &text) && tr_has_line(text.items, "solid"))
        read = read_text(job, &text);
    else if (binary_size(file) > file.size)
        read = tr_import_job_fail(job, "the STL file is cut short, or is not STL");
    else
        read = tr_assimp_read(job, (tr_bytes){file.data, binary_size(file)}, &DIALECT);
    free(text.items);
    return read;
}

static bool recognise_stl(const tr_file_head *head)
{
    return (head->file.size > HEADER_SIZE && binary_size(head->file) == head->file.size) ||
           (strncasecmp(head->text, "solid", 5) == 0 && tr_has_line(head->text, "facet"));
}

const tr_format_reader TR_STL_READER = {recognise_stl, read_stl};
