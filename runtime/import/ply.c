/* Stanford PLY. Assimp makes up what a cut-off file lacks, or hangs, so the file is measured against its header. */
#include "import/assimp.h"

#include "import/mend.h"

#include <assimp/material.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    int size;       /* of a value */
    int count_size; /* of a list's length, or 0 for a single value */
} property;

typedef struct {
    size_t count;
    TR_ARRAY(property) properties;
} element;

typedef TR_ARRAY(element) layout;

static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return aiGetMaterialTextureCount(scene->mMaterials[index], aiTextureType_DIFFUSE) == 0;
}

static const tr_dialect DIALECT = {"PLY", "ply", .is_default_material = is_default_material};

static int size_of_type(const char *type)
{
    if (strstr(type, "char") || strstr(type, "int8"))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

/* Returns what follows the header, or NULL if it does not end. */
static const char *parse_header(const char *line, layout *elements)
{
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        char copy[128] = "", words[4][32] = {""};
        memcpy(copy, line, (size_t)(end - line) < sizeof copy ? (size_t)(end - line) : sizeof copy - 1);
        sscanf(copy, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "end_header") == 0)
            return end + 1;
        if (strcmp(words[0], "element") == 0)
            TR_PUSH(*elements, (element){strtoul(words[2], NULL, 10)});
        else if (strcmp(words[0], "property") == 0 && elements->count)
            TR_PUSH(elements->items[elements->count - 1].properties,
                    strcmp(words[1], "list") == 0 ? (property){size_of_type(words[3]), size_of_type(words[2])}
                                                  : (property){size_of_type(words[1])});
    }
    return NULL;
}

typedef struct {
    const char *at, *end;
    bool binary, big_endian;
} body;

static bool skip_values(body *b, size_t count, int size)
{
    if (b->binary) {
        bool present = count <= (size_t)(b->end - b->at) / (size_t)size;
        b->at += present ? count * (size_t)size : 0;
        return present;
    }
    for (; count && b->at < b->end; count--) {
        b->at += strcspn(b->at, " \n");
        b->at += strspn(b->at, " \n");
    }
    return !count;
}

static bool skip_property(body *b, property p)
{
    const char *start = b->at;
    if (!skip_values(b, 1, p.count_size ? p.count_size : p.size))
        return false;
    size_t length = p.count_size && !b->binary ? strtoul(start, NULL, 10) : 0;
    for (int i = 0; i < p.count_size && b->binary; i++)
        length = length << 8 | (unsigned char)start[b->big_endian ? i : p.count_size - 1 - i];
    return skip_values(b, length, p.size);
}

static bool is_whole(const char *header, body b)
{
    layout elements = {0};
    const char *after = parse_header(header, &elements);
    bool whole = after != NULL;
    b.at = b.binary ? b.at : after;
    TR_EACH (each, elements) {
        for (size_t i = 0; whole && i < each->count && each->properties.count; i++)
            TR_EACH (p, each->properties)
                whole = whole && skip_property(&b, *p);
        free(each->properties.items);
    }
    free(elements.items);
    return whole;
}

/* How long the header of a binary file is, or 0 for a text file. */
static size_t binary_header_size(tr_bytes file)
{
    enum { LONGEST = 1 << 16 };
    char *start = tr_copy(file.data, file.size < LONGEST ? file.size : LONGEST);
    const char *end = strstr(start, "end_header"), *binary = strstr(start, "binary_");
    size_t size = 0;
    if (end && binary && binary < end && !tr_has_line(start, "format ascii")) {
        bool crlf = end[-1] == '\n' && end[-2] == '\r';
        end += strlen("end_header");
        end += strspn(end, " \t");
        size = (size_t)(end - start) + (crlf && *end == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    }
    free(start);
    return size;
}

/* Scanners call a vertex's colours diffuse_red and so on, which Assimp takes only as a material's. */
static void mend_color_names(char *text)
{
    const char *prefix = "diffuse_", *end = strstr(text, "end_header");
    char *at = strstr(text, "element vertex");
    const char *next_element = at ? strstr(at + 1, "element ") : NULL;
    while (at && end && (at = strstr(at, prefix)) && at < end && (!next_element || at < next_element))
        memset(at, ' ', strlen(prefix));
}

static bool read_mended(tr_job *job, tr_buffer *text, tr_bytes binary)
{
    mend_color_names(text->items);
    tr_mend_lines(text);
    body b = {NULL, text->items + text->count};
    if (binary.data)
        b = (body){binary.data, binary.data + binary.size, true, strstr(text->items, "binary_big") != NULL};
    if (!is_whole(text->items, b))
        return tr_job_fail(job, "the PLY file is corrupt or cut short: it holds less than its header says");
    if (binary.data) {
        /* Assimp skips a second line end after the header, even where that is the first byte of the data. */
        if (binary.size && (*binary.data == '\n' || *binary.data == '\r'))
            tr_buffer_append(text, "\n", 1);
        tr_buffer_append(text, binary.data, binary.size);
    }
    return tr_assimp_read(job, tr_bytes_of(text), &DIALECT);
}

static bool read_ply(tr_job *job, tr_bytes file)
{
    size_t header = binary_header_size(file);
    tr_buffer text = {0};
    bool read = tr_file_text(job, (tr_bytes){file.data, header ? header : file.size}, &text) &&
                read_mended(job, &text, (tr_bytes){header ? file.data + header : NULL, file.size - header});
    free(text.items);
    return read;
}

static bool recognise_ply(const tr_sample *sample)
{
    return strncasecmp(sample->text, "ply", 3) == 0 && tr_has_line(sample->text, "format");
}

const tr_format_reader TR_PLY_READER = {recognise_ply, read_ply};
