/* Parses and checks a PLY file's header. */
#include "import/formats/ply_header.h"

#include "import/text/scan.h"

static bool read_type(tr_import_job *job, tr_words *words, tr_bytes word, tr_ply_type *type)
{
    static const struct {
        const char *names[3];
        tr_ply_type type;
    } types[] = {
        {{"char", "int8"}, {1, true}},
        {{"uchar", "uint8"}, {1}},
        {{"short", "int16"}, {2, true}},
        {{"ushort", "uint16"}, {2}},
        {{"int", "int32"}, {4, true}},
        {{"uint", "uint32"}, {4}},
        {{"int64"}, {8, true}},
        {{"uint64"}, {8}},
        {{"float", "float32"}, {4, true, true}},
        {{"double", "float64"}, {8, true, true}},
    };
    for (size_t i = 0; i < TR_COUNT(types); i++)
        if (tr_word_is_among(word, types[i].names)) {
            *type = types[i].type;
            return true;
        }
    *type = (tr_ply_type){4, true, true};
    return tr_import_job_typo(job, words->line, "\"%.*s\" is not a type such as float, int or uchar", TR_SHOWN(word));
}

static const char *const ROLE_NAMES[TR_PLY_ROLE_COUNT][5] = {
    [TR_PLY_X] = {"x"},
    [TR_PLY_Y] = {"y"},
    [TR_PLY_Z] = {"z"},
    [TR_PLY_NX] = {"nx", "normal_x"},
    [TR_PLY_NY] = {"ny", "normal_y"},
    [TR_PLY_NZ] = {"nz", "normal_z"},
    [TR_PLY_U] = {"u", "s", "tx", "texture_u"},
    [TR_PLY_V] = {"v", "t", "ty", "texture_v"},
    [TR_PLY_RED] = {"red", "r", "diffuse_red"},
    [TR_PLY_GREEN] = {"green", "g", "diffuse_green"},
    [TR_PLY_BLUE] = {"blue", "b", "diffuse_blue"},
    [TR_PLY_ALPHA] = {"alpha", "diffuse_alpha"},
    [TR_PLY_CORNERS] = {"vertex_indices", "vertex_index"},
    [TR_PLY_CORNER_UVS] = {"texcoord"},
};

static bool read_property(tr_import_job *job, tr_words *words, tr_ply_header *header)
{
    if (!header->elements.count)
        return tr_import_job_typo(job, words->line, "this property comes before any element");
    tr_ply_property property = {0};
    tr_bytes word;
    tr_take_word(words, &word);
    if (tr_word_is(word, "list")) {
        tr_take_word(words, &word);
        if (!read_type(job, words, word, &property.length_type))
            return false;
        tr_take_word(words, &word);
    }
    if (!read_type(job, words, word, &property.type))
        return false;
    tr_take_word(words, &word);
    for (tr_ply_role role = TR_PLY_X; role < TR_PLY_ROLE_COUNT; role++)
        if (tr_word_is_among(word, ROLE_NAMES[role]) && (role >= TR_PLY_CORNERS) == (property.length_type.size > 0))
            property.role = role;
    tr_ply_element *element = &header->elements.items[header->elements.count - 1];
    element->has[property.role] = true;
    TR_PUSH(element->properties, property);
    return true;
}

static bool read_element(tr_import_job *job, tr_words *words, tr_ply_header *header)
{
    tr_bytes name, word, more;
    double count;
    tr_take_word(words, &name);
    tr_take_word(words, &word);
    bool is_count = tr_word_number(word, &count) && tr_is_index(count, UINT32_MAX);
    TR_PUSH(header->elements, (tr_ply_element){name, is_count ? (size_t)count : 0, words->line});
    bool is_plain = is_count && strspn(word.data, "0123456789") == word.size &&
                    !(tr_take_word(words, &more) && tr_word_number(more, &count));
    return is_plain || tr_import_job_typo(job, words->line,
                                          "an element needs a name and a whole number, as in \"element vertex 1200\"");
}

static bool read_format(tr_import_job *job, tr_words *words, tr_ply_header *header)
{
    tr_bytes word;
    tr_take_word(words, &word);
    header->big_endian = tr_word_is(word, "binary_big_endian");
    return header->big_endian || tr_word_is(word, "binary_little_endian") || tr_word_is(word, "ascii") ||
           tr_import_job_typo(job, words->line, "the format must be ascii, binary_little_endian or binary_big_endian");
}

static void read_comment(tr_words *words, tr_ply_header *header)
{
    tr_bytes word;
    if (!tr_take_word(words, &word) || !tr_word_is(word, "TextureFile") || !tr_take_word(words, &header->texture))
        return;
    while (tr_take_word(words, &word))
        header->texture.size = (size_t)(word.data + word.size - header->texture.data);
}

static bool read_line(tr_import_job *job, tr_words *words, tr_bytes keyword, tr_ply_header *header)
{
    if (tr_word_is(keyword, "element"))
        return read_element(job, words, header);
    if (tr_word_is(keyword, "property"))
        return read_property(job, words, header);
    if (tr_word_is(keyword, "format"))
        return read_format(job, words, header);
    if (tr_word_is(keyword, "comment")) {
        read_comment(words, header);
        return true;
    }
    /* Some programs write a remark with no keyword. */
    return tr_check_spelling(job, keyword, words->line, (const char *[]){"element", "property", "end_header", NULL});
}

/* Some of three properties that go together, without the rest. */
static bool check_triple(tr_import_job *job, const tr_ply_element *element, tr_ply_role first, bool is_needed)
{
    const bool *has = element->has + first;
    for (int i = 0; i < 3; i++)
        if (!has[i] && (is_needed || has[0] + has[1] + has[2] == 2))
            return tr_import_job_typo(job, element->line, "this element has no property \"%s\"",
                                      ROLE_NAMES[first + i][0]);
    return true;
}

static bool check_element(tr_import_job *job, const tr_ply_header *header, const tr_ply_element *element)
{
    const char *meant = tr_word_meant(element->name, (const char *[]){"vertex", "face", "tristrips", NULL});
    if (!meant || !element->count)
        return true;
    if (!tr_word_is(element->name, meant))
        return tr_ply_element_named(header, meant) ||
               tr_import_job_typo(job, element->line, "\"%.*s\" is no element that Troupe knows (did you mean \"%s\"?)",
                                  TR_SHOWN(element->name), meant);
    if (element != tr_ply_element_named(header, meant))
        return tr_import_job_typo(job, element->line, "the header already has an element \"%s\"", meant);
    if (!check_triple(job, element, TR_PLY_RED, false))
        return false;
    bool is_flat = element->properties.count == 2 && element->has[TR_PLY_X] && element->has[TR_PLY_Y];
    if (tr_word_is(element->name, "vertex"))
        return is_flat || (check_triple(job, element, TR_PLY_X, true) && check_triple(job, element, TR_PLY_NX, false));
    return element->has[TR_PLY_CORNERS] ||
           tr_import_job_typo(job, element->line, "this element has no list property \"vertex_indices\"");
}

bool tr_ply_read_header(tr_import_job *job, tr_words *words, tr_ply_header *header)
{
    tr_bytes keyword;
    for (; tr_take_any_word(words, &keyword) && !tr_word_is(keyword, "end_header"); tr_skip_line(words))
        if (!read_line(job, words, keyword, header))
            return false;
    if (!keyword.size)
        return tr_import_job_fail(job, "the PLY file is corrupt or cut short: it has no line \"end_header\"");
    tr_skip_line(words);
    TR_EACH (element, header->elements)
        if (!check_element(job, header, element))
            return false;
    return true;
}

void tr_ply_header_free(tr_ply_header *header)
{
    TR_EACH (element, header->elements)
        free(element->properties.items);
    free(header->elements.items);
}

const tr_ply_element *tr_ply_element_named(const tr_ply_header *header, const char *name)
{
    TR_EACH (element, header->elements)
        if (tr_word_is(element->name, name))
            return element;
    return NULL;
}
