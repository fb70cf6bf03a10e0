/* Stanford PLY. Assimp's reader rounds doubles to floats, drops the colours of faces, and makes up what a file lacks.
 */
#include "asset/color.h"
#include "import/format.h"
#include "import/formats/ply_header.h"
#include "import/node.h"
#include "import/origin.h"
#include "import/shape.h"
#include "import/text/scan.h"
#include "import/texture.h"

#include <string.h>
#include <strings.h>

typedef struct {
    float parts[4]; /* red, green, blue and alpha */
} rgba;

typedef TR_ARRAY(rgba) palette;

typedef struct {
    uint32_t corners, uvs; /* how many of each list are its own */
} face;

typedef struct {
    tr_import_job *job;
    tr_ply_header header;
    tr_words words;  /* the body, if it is text */
    tr_bytes binary; /* or else what is left of it */
    tr_separators separators;
    size_t vertex_count;

    /* The record in hand. */
    const tr_ply_element *element;
    size_t number;
    double values[TR_PLY_ROLE_COUNT];
    TR_ARRAY(double) listed_corners;

    tr_points positions;
    TR_ARRAY(tr_vertex) vertices;
    TR_ARRAY(face) faces;
    TR_ARRAY(uint32_t) corners;
    TR_ARRAY(float) corner_uvs;
    palette vertex_colors, face_colors;
} reader;

static bool fail_short(const reader *r)
{
    return tr_import_job_fail(
        r->job, "the PLY file is corrupt or cut short: line %zu promises %zu of \"%.*s\", but it holds %zu",
        r->element->line, r->element->count, TR_SHOWN(r->element->name), r->number);
}

static bool typo_in_record(const reader *r, const char *cause)
{
    return tr_import_job_typo(r->job, r->binary.data ? r->element->line : r->words.line,
                              "%.*s %zu of %zu %s; check it against the header's counts and properties",
                              TR_SHOWN(r->element->name), r->number + 1, r->element->count, cause);
}

static bool take_binary(reader *r, tr_ply_type type, double *value)
{
    size_t size = (size_t)type.size;
    if (r->binary.size < size)
        return fail_short(r);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)r->binary.data[r->header.big_endian ? i : size - 1 - i];
    r->binary = (tr_bytes){r->binary.data + size, r->binary.size - size};
    float single;
    if (type.is_float && size == sizeof single) {
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        *value = single;
    } else if (type.is_float) {
        memcpy(value, &bits, sizeof *value);
    } else {
        uint64_t sign = type.is_signed ? (uint64_t)1 << (size * 8 - 1) : 0;
        *value = (double)(bits & ~sign) - (double)(bits & sign);
    }
    return true;
}

static bool take_value(reader *r, tr_ply_type type, double *value)
{
    if (r->binary.data)
        return take_binary(r, type, value);
    tr_bytes word;
    if (tr_take_word(&r->words, &word))
        return tr_expect_number(r->job, &r->separators, word, r->words.line, value);
    *value = 0;
    tr_words rest = r->words;
    return r->job->is_stored || tr_take_any_word(&rest, &word) ? typo_in_record(r, "has too few values")
                                                               : fail_short(r);
}

static bool take_list(reader *r, const tr_ply_property *property)
{
    double length, value;
    if (!take_value(r, property->length_type, &length))
        return false;
    if (!tr_is_index(length, UINT32_MAX))
        return typo_in_record(r, "has a list whose length is not a whole number");
    size_t left = r->binary.data ? r->binary.size : strnlen(r->words.at, (size_t)length);
    if (length > (double)left)
        return fail_short(r);
    for (size_t i = 0; i < (size_t)length; i++) {
        if (!take_value(r, property->type, &value))
            return false;
        if (property->role == TR_PLY_CORNERS)
            TR_PUSH(r->listed_corners, value);
        else if (property->role == TR_PLY_CORNER_UVS && tr_word_is(r->element->name, "face"))
            TR_PUSH(r->corner_uvs, tr_sane_or_zero(value));
    }
    return true;
}

/* What a colour's part is at its brightest. Other types hold shares or bytes, as settle_colors finds. */
static double full_scale(const tr_ply_property *property)
{
    bool is_color = property->role >= TR_PLY_RED && property->role <= TR_PLY_ALPHA;
    return !is_color                                               ? 1
           : property->type.size == 1                              ? 255
           : property->type.size == 2 && !property->type.is_signed ? 65535
                                                                   : 1;
}

static bool take_record(reader *r)
{
    tr_bytes word;
    if (!r->binary.data) {
        if (!tr_take_any_word(&r->words, &word))
            return fail_short(r);
        r->words.at = word.data;
    }
    r->listed_corners.count = 0;
    TR_EACH (property, r->element->properties) {
        double value = 0;
        if (!(property->length_type.size ? take_list(r, property) : take_value(r, property->type, &value)))
            return false;
        r->values[property->role] = value / full_scale(property);
    }
    bool has_more = !r->binary.data && tr_take_word(&r->words, &word) && *word.data != '#';
    tr_skip_line(&r->words);
    return !has_more || typo_in_record(r, "has too many values");
}

static void keep_color(const reader *r, palette *colors)
{
    const bool *has = r->element->has;
    if (!has[TR_PLY_RED] && !has[TR_PLY_GREEN] && !has[TR_PLY_BLUE])
        return;
    rgba color;
    for (int i = 0; i < 4; i++)
        color.parts[i] = tr_sane_or_zero(r->values[TR_PLY_RED + i]);
    TR_PUSH(*colors, color);
}

static void keep_vertex(reader *r)
{
    const double *values = r->values;
    tr_vertex vertex = {.color = {255, 255, 255, 255}};
    for (int i = 0; i < 3; i++)
        vertex.normal[i] = tr_sane_or_zero(values[TR_PLY_NX + i]);
    if (r->element->has[TR_PLY_U]) {
        vertex.uv[0] = tr_sane_or_zero(values[TR_PLY_U]);
        vertex.uv[1] = 1 - tr_sane_or_zero(values[TR_PLY_V]);
    }
    TR_PUSH(r->vertices, vertex);
    TR_PUSH(r->positions, (tr_vec3){values[TR_PLY_X], values[TR_PLY_Y], values[TR_PLY_Z]});
    keep_color(r, &r->vertex_colors);
}

static bool keep_face(reader *r, const double *corners, size_t count, size_t uvs)
{
    for (size_t i = 0; i < count; i++) {
        if (!tr_is_index(corners[i], r->vertex_count)) {
            char *cause =
                tr_format("uses vertex %.15g, but the %zu vertices count from 0", corners[i], r->vertex_count);
            bool goes_on = typo_in_record(r, cause);
            free(cause);
            r->corners.count -= i;
            r->corner_uvs.count -= uvs;
            return goes_on;
        }
        TR_PUSH(r->corners, (uint32_t)corners[i]);
    }
    TR_PUSH(r->faces, (face){(uint32_t)count, (uint32_t)uvs});
    keep_color(r, &r->face_colors);
    return true;
}

/* -1 ends a strip. */
static bool keep_strips(reader *r)
{
    const double *listed = r->listed_corners.items;
    for (size_t i = 0, length = 0; i < r->listed_corners.count; i++) {
        length = listed[i] == -1 ? 0 : length + 1;
        size_t odd = length % 2;
        if (length >= 3 && !keep_face(r, (double[]){listed[i - 1 - odd], listed[i - 2 + odd], listed[i]}, 3, 0))
            return false;
    }
    return true;
}

static bool read_element(reader *r)
{
    const tr_ply_element *element = r->element;
    bool is_vertex = tr_word_is(element->name, "vertex"), is_face = tr_word_is(element->name, "face");
    bool is_strip = tr_word_is(element->name, "tristrips"), read = true;
    memset(r->values, 0, sizeof r->values);
    for (r->number = 0; read && r->number < element->count && element->properties.count; r->number++) {
        size_t uvs_before = r->corner_uvs.count;
        read = take_record(r);
        if (read && is_vertex)
            keep_vertex(r);
        else if (read && is_face)
            read = keep_face(r, r->listed_corners.items, r->listed_corners.count, r->corner_uvs.count - uvs_before);
        else if (read && is_strip)
            read = keep_strips(r);
    }
    return read;
}

/* A line end, padding or a closing remark is no data. */
static bool check_nothing_follows(reader *r)
{
    const char *cause = "the file holds more than its header's counts say";
    for (size_t i = 0; r->element && i < r->binary.size; i++)
        if (!strchr(" \r\n\x1a", r->binary.data[i]))
            return tr_import_job_typo(r->job, r->element->line, "%s", cause);
    for (tr_bytes word; !r->binary.data && tr_take_any_word(&r->words, &word); tr_skip_line(&r->words))
        if (tr_word_number(word, &(double){0}))
            return tr_import_job_typo(r->job, r->words.line, "%s", cause);
    return true;
}

static bool read_body(reader *r)
{
    const tr_ply_element *vertices = tr_ply_element_named(&r->header, "vertex");
    r->vertex_count = vertices && vertices->properties.count ? vertices->count : 0;
    TR_EACH (element, r->header.elements) {
        r->element = element;
        if (!read_element(r))
            return false;
    }
    return check_nothing_follows(r) && tr_separators_check(&r->separators, r->job);
}

/* Scanners write bytes where shares belong, and leave an alpha that they do not use at 0. */
static void settle_colors(palette *colors)
{
    double brightest = 0, most_opaque = 0;
    TR_EACH (color, *colors) {
        brightest = tr_max(brightest, tr_largest(tr_from_floats(color->parts)));
        most_opaque = tr_max(most_opaque, color->parts[3]);
    }
    TR_EACH (color, *colors) {
        for (int i = 0; i < 3 && brightest > 2; i++)
            color->parts[i] /= 255;
        color->parts[3] = most_opaque > 2 ? color->parts[3] / 255 : most_opaque > 0 ? color->parts[3] : 1;
    }
}

static bool is_one_color(const palette *colors)
{
    TR_EACH (color, *colors)
        for (int i = 0; i < 4; i++)
            if (color->parts[i] != colors->items[0].parts[i])
                return false;
    return true;
}

static bool is_white(const palette *colors)
{
    const float *first = colors->count ? colors->items[0].parts : NULL;
    return !first || (is_one_color(colors) && first[0] == 1 && first[1] == 1 && first[2] == 1);
}

static void paint(tr_vertex *vertex, const rgba *color)
{
    tr_color_to_bytes((tr_color){color->parts[0], color->parts[1], color->parts[2], color->parts[3]}, vertex->color);
}

/* Programs that write colours for both vertices and faces fill the kind that is not in use with one colour. */
static void choose_colors(reader *r)
{
    settle_colors(&r->vertex_colors);
    settle_colors(&r->face_colors);
    bool faces_win = is_one_color(&r->vertex_colors) && (is_white(&r->vertex_colors) || !is_one_color(&r->face_colors));
    if (!faces_win || r->face_colors.count != r->faces.count)
        r->face_colors.count = 0;
    for (size_t i = 0; i < r->vertex_colors.count; i++)
        paint(&r->vertices.items[i], &r->vertex_colors.items[i]);
}

/* A face with a colour or texture coordinates of its own cannot share its vertices. */
static void unshare_corners(const reader *r, tr_geometry *geometry, size_t index, uint32_t *corners, const float *uvs)
{
    for (size_t i = 0; i < r->faces.items[index].corners; i++) {
        tr_vertex vertex = r->vertices.items[corners[i]];
        if (r->face_colors.count)
            paint(&vertex, &r->face_colors.items[index]);
        if (uvs) {
            vertex.uv[0] = uvs[i * 2];
            vertex.uv[1] = 1 - uvs[i * 2 + 1];
        }
        corners[i] = (uint32_t)geometry->vertices.count;
        TR_PUSH(geometry->vertices, vertex);
    }
}

static tr_geometry *geometry_of(const reader *r, tr_topology topology, tr_geometry *geometries[3])
{
    if (geometries[topology])
        return geometries[topology];
    tr_geometry *geometry = geometries[topology] = tr_geometry_create();
    geometry->topology = topology;
    geometry->two_sided = true;
    geometry->vertices.items = tr_copy(r->vertices.items, r->vertices.count * sizeof(tr_vertex));
    geometry->vertices.count = geometry->vertices.capacity = r->vertices.count;
    return geometry;
}

static void add_faces(reader *r, tr_geometry *geometries[3])
{
    for (uint32_t i = 0; !r->faces.count && i < r->vertices.count; i++) {
        tr_geometry *points = geometry_of(r, TR_POINTS, geometries);
        TR_PUSH(points->indices, i);
    }
    for (size_t i = 0, corner = 0, uv = 0; i < r->faces.count; i++) {
        face f = r->faces.items[i];
        const float *uvs = f.uvs && f.uvs == f.corners * 2 ? r->corner_uvs.items + uv : NULL;
        uv += f.uvs;
        if (!f.corners)
            continue;
        uint32_t *corners = r->corners.items + corner;
        corner += f.corners;
        tr_geometry *geometry = geometry_of(r, tr_topology_of_face(f.corners), geometries);
        if (uvs || r->face_colors.count)
            unshare_corners(r, geometry, i, corners, uvs);
        tr_add_face(geometry, corners, f.corners);
    }
}

static void add_model(reader *r)
{
    tr_vec3 origin = tr_origin_of_points(r->positions.items, r->positions.count);
    for (size_t i = 0; i < r->vertices.count; i++)
        tr_to_floats(tr_sub(r->positions.items[i], origin), r->vertices.items[i].position);
    choose_colors(r);
    tr_geometry *geometries[3] = {0};
    add_faces(r, geometries);
    char *texture = r->header.texture.size ? tr_copy(r->header.texture.data, r->header.texture.size) : NULL;
    tr_image *image = texture ? tr_texture_from_file(r->job, texture) : NULL;
    free(texture);
    bool is_mixed = (geometries[0] != NULL) + (geometries[1] != NULL) + (geometries[2] != NULL) > 1;
    uint32_t parent = is_mixed ? tr_add_node(r->job, "", TR_NONE, TR_NONE, TR_REST_POSE) : TR_NONE;
    for (int i = 0; i < 3; i++)
        if (geometries[i]) {
            geometries[i]->material = tr_textured_material(r->job, image);
            tr_add_mesh_node(r->job, parent, tr_add_shape(r->job, geometries[i], origin, TR_USUAL_SMOOTHING));
        }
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

static bool read_ply(tr_import_job *job, tr_bytes file)
{
    size_t header = binary_header_size(file);
    tr_buffer text = {0};
    bool read = tr_file_text(job, (tr_bytes){file.data, header ? header : file.size}, &text);
    reader r = {job, .words = {text.items, 1}};
    if (header)
        r.binary = (tr_bytes){file.data + header, file.size - header};
    read = read && tr_ply_read_header(job, &r.words, &r.header) && read_body(&r);
    if (read && r.vertices.count)
        add_model(&r);
    tr_ply_header_free(&r.header);
    free(r.listed_corners.items);
    free(r.positions.items);
    free(r.vertices.items);
    free(r.faces.items);
    free(r.corners.items);
    free(r.corner_uvs.items);
    free(r.vertex_colors.items);
    free(r.face_colors.items);
    free(text.items);
    return read;
}

static bool recognise_ply(const tr_file_head *head)
{
    return strncasecmp(head->text, "ply", 3) == 0 && tr_has_line(head->text, "format");
}

const tr_format_reader TR_PLY_READER = {recognise_ply, read_ply};
