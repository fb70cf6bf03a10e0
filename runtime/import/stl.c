/* STL, binary or text. */
#include "import/assimp.h"

#include "import/mend.h"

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
    return HEADER_SIZE + (file.size < HEADER_SIZE ? 0 : (size_t)tr_little_number(file.data + 80, 4) * FACE_SIZE);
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

static bool read_text(tr_job *job, tr_buffer *text)
{
    tr_mend_lines(text);
    lower_keywords(text->items);
    if (!ends_properly(text))
        return tr_job_fail(job, "the STL file is cut short");
    return tr_assimp_read(job, tr_bytes_of(text), &DIALECT);
}

static bool read_stl(tr_job *job, tr_bytes file)
{
    /* A binary file's header may begin with "solid" too. */
    tr_buffer text = {0};
    bool read;
    if (binary_size(file) != file.size && tr_file_text(job, file, &text) && tr_has_line(text.items, "solid"))
        read = read_text(job, &text);
    else if (binary_size(file) > file.size)
        read = tr_job_fail(job, "the STL file is cut short, or is not STL");
    else
        read = tr_assimp_read(job, (tr_bytes){file.data, binary_size(file)}, &DIALECT);
    free(text.items);
    return read;
}

static bool recognise_stl(const tr_sample *sample)
{
    return (sample->file.size > HEADER_SIZE && binary_size(sample->file) == sample->file.size) ||
           (strncasecmp(sample->text, "solid", 5) == 0 && tr_has_line(sample->text, "facet"));
}

const tr_format_reader TR_STL_READER = {recognise_stl, read_stl};
