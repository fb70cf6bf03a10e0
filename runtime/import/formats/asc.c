/* 3D Studio's text format. */
#include "asset/color.h"
#include "import/format.h"
#include "import/node.h"
#include "import/origin.h"
#include "import/shape.h"
#include "import/text/scan.h"
#include "import/texture.h"

#include <string.h>

typedef struct {
    tr_vec3 position;
    double u, v;
} vertex;

typedef struct {
    uint32_t corners[3], groups;
    uint64_t color; /* 0 for none; or a set bit, and then the bytes of red, green, blue and transparency */
    size_t order;
} face;

/* The object being read. */
typedef struct {
    tr_import_job *job;
    char *name;
    double declared_vertices, declared_faces;
    TR_ARRAY(vertex) vertices;
    TR_ARRAY(face) faces;
    size_t line;
    tr_separators separators;
} object;

/* The file holds only a material's name, but some programs spell the colour in that: `r10g255b3a0`. */
static uint64_t color_in_name(const char *name)
{
    static const char *const labels[] = {"r", "g", "b", "a"};
    uint64_t color = 1;
    for (int i = 0; i < 4; i++) {
        double part = 0;
        if (!tr_scan_labelled(&name, labels[i], &part) && i < 3)
            return 0;
        color = color << 8 | (uint64_t)tr_clamp(part, 0, 255);
    }
    return color;
}

static tr_model_material *material_of(uint64_t color)
{
    double parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = (double)(color >> (24 - 8 * i) & 255) / 255;
    tr_model_material model_material = {TR_PLAIN_MODEL_MATERIAL};
    tr_color_to_linear((tr_color){parts[0], parts[1], parts[2], 1 - parts[3]}, model_material.values.base);
    model_material.values.alpha_mode = parts[3] > 0 ? TR_BLEND : TR_OPAQUE;
    return color ? tr_model_material_copy(&model_material) : NULL;
}

static tr_vec3 position_at(const void *vertices, size_t index)
{
    return ((const vertex *)vertices)[index].position;
}

static uint32_t add_faces(object *o, const face *faces, size_t count)
{
    tr_vec3 origin = tr_choose_origin(o->vertices.count, position_at, o->vertices.items);
    tr_geometry *geometry = tr_geometry_create();
    geometry->two_sided = true;
    geometry->material = material_of(faces->color);
    uint32_t *groups = tr_alloc(count, sizeof *groups);
    for (size_t i = 0; i < count; i++) {
        groups[i] = faces[i].groups;
        for (int k = 0; k < 3; k++) {
            const vertex *corner = &o->vertices.items[faces[i].corners[k]];
            uint32_t index =
                tr_geometry_add_vertex(geometry, tr_sub(corner->position, origin), TR_ZERO, corner->u, 1 - corner->v);
            TR_PUSH(geometry->indices, index);
        }
    }
    /* Some programs put every face in one group, so even a group keeps its right angles. */
    uint32_t shape = tr_add_shape(o->job, geometry, origin, (tr_smoothing){85, groups});
    free(groups);
    return shape;
}

static int by_color(const void *left, const void *right)
{
    const face *a = left, *b = right;
    return a->color != b->color ? (a->color > b->color) - (a->color < b->color)
                                : (a->order > b->order) - (a->order < b->order);
}

static void add_object(object *o)
{
    face *faces = o->faces.items;
    size_t count = o->faces.count;
    qsort(faces, count, sizeof *faces, by_color);
    bool one_color = faces[0].color == faces[count - 1].color;
    uint32_t node = tr_add_node(o->job, o->name ? o->name : "", TR_NONE,
                                one_color ? add_faces(o, faces, count) : TR_NONE, TR_REST_POSE);
    for (size_t start = 0, end = 0; !one_color && start < count; start = end) {
        while (end < count && faces[end].color == faces[start].color)
            end++;
        tr_add_mesh_node(o->job, node, add_faces(o, faces + start, end - start));
    }
}

static bool finish_object(object *o)
{
    if ((double)o->vertices.count < o->declared_vertices || (double)o->faces.count < o->declared_faces)
        return tr_import_job_fail(
            o->job,
            "it is cut short: by line %zu the object \"%.100s\" has %zu of its %.15g vertices and %zu "
            "of its %.15g faces",
            o->line, o->name ? o->name : "", o->vertices.count, o->declared_vertices, o->faces.count,
            o->declared_faces);
    if (o->faces.count)
        add_object(o);
    o->vertices.count = o->faces.count = 0;
    o->declared_vertices = o->declared_faces = 0;
    return true;
}

static bool fail_in_line(const object *o)
{
    return tr_import_job_fail(o->job, "line %zu is corrupt or cut short, or uses a vertex that is not there", o->line);
}

static bool check_end(const object *o, const char *rest)
{
    return tr_ends_cleanly(rest) || tr_import_job_typo(o->job, o->line, "\"%.40s\" follows a number", rest);
}

static bool read_vertex(object *o, double number, const char *at)
{
    if (number != (double)o->vertices.count &&
        !tr_import_job_typo(o->job, o->line, "vertex %.15g comes where vertex %zu should", number, o->vertices.count))
        return false;
    tr_separators_note(&o->separators, (tr_bytes){at, strlen(at)}, o->line);
    tr_vec3 p;
    vertex added = {0};
    tr_scan_word(&at, ":");
    if (!tr_scan_labelled(&at, "X", &p.x) || !tr_scan_labelled(&at, "Y", &p.y) || !tr_scan_labelled(&at, "Z", &p.z))
        return fail_in_line(o);
    added.position = (tr_vec3){p.x, p.z, -p.y};
    tr_scan_labelled(&at, "U", &added.u);
    tr_scan_labelled(&at, "V", &added.v);
    TR_PUSH(o->vertices, added);
    return check_end(o, at);
}

static bool read_face(object *o, const char *at)
{
    static const char *const labels[] = {"A", "B", "C"};
    face added = {.order = o->faces.count};
    tr_scan_word(&at, ":");
    for (int i = 0; i < 3; i++) {
        double index;
        if (!tr_scan_labelled(&at, labels[i], &index) || !tr_is_index(index, o->vertices.count))
            return fail_in_line(o);
        added.corners[i] = (uint32_t)index;
    }
    TR_PUSH(o->faces, added);
    return tr_scan_word(&at, "AB") || check_end(o, at);
}

static void read_face_detail(face *last, const char *at)
{
    if (tr_scan_word(&at, "Material:")) {
        char *name = tr_unquote(at);
        last->color = color_in_name(name);
        free(name);
    } else if (tr_scan_word(&at, "Smoothing:")) {
        for (double group; tr_scan_number(&at, &group); tr_scan_word(&at, ","))
            last->groups |= tr_is_index(group - 1, 32) ? 1U << (unsigned)(group - 1) : 0;
    }
}

/* Lines of other kinds are lights, cameras, headings and page numbers. */
static bool read_line(object *o, const char *at)
{
    double index;
    if (tr_scan_word(&at, "Tri-mesh"))
        return (tr_scan_labelled(&at, "Vertices", &o->declared_vertices) &&
                tr_scan_labelled(&at, "Faces", &o->declared_faces)) ||
               fail_in_line(o);
    if (tr_scan_labelled(&at, "Vertex", &index))
        return read_vertex(o, index, at);
    if (tr_scan_labelled(&at, "Face", &index))
        return read_face(o, at);
    if (o->faces.count)
        read_face_detail(&o->faces.items[o->faces.count - 1], at);
    return tr_check_spelling(o->job, (tr_bytes){at, strcspn(at, " \t:")}, o->line,
                             (const char *[]){"Face", "Material", "Smoothing", NULL});
}

static bool read_lines(object *o, char *text)
{
    for (const char *line; (line = tr_scan_line(&text, &o->line));) {
        if (tr_scan_word(&line, "Named object:")) {
            if (!finish_object(o))
                return false;
            free(o->name);
            o->name = tr_unquote(line);
        } else if (!read_line(o, line)) {
            return false;
        }
    }
    return finish_object(o) && tr_separators_check(&o->separators, o->job);
}

static bool read_asc(tr_import_job *job, tr_bytes file)
{
    tr_buffer text = {0};
    object o = {job};
    bool read = tr_file_text(job, file, &text) && read_lines(&o, text.items);
    free(o.name);
    free(o.vertices.items);
    free(o.faces.items);
    free(text.items);
    return read;
}

static bool recognise_asc(const tr_file_head *head)
{
    return tr_has_line(head->text, "Named object") || tr_has_line(head->text, "Tri-mesh");
}

const tr_format_reader TR_ASC_READER = {recognise_asc, read_asc};
