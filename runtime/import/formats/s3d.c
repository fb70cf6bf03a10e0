/* S3D, version 103: sections in a fixed order, each after a `//` line, with commas between values. */
#include "import/format.h"
#include "import/node.h"
#include "import/origin.h"
#include "import/shape.h"
#include "import/side_file.h"
#include "import/text/scan.h"
#include "import/texture.h"

#include <string.h>

enum { TEXTURES, TRIANGLES, VERTICES, PARTS, COUNTS_USED };

typedef struct {
    size_t first, count, line;
    char *name;
} part;

typedef struct {
    uint32_t texture, order;
    struct {
        uint32_t vertex;
        double u, v;
    } corners[3];
} triangle;

typedef struct {
    tr_import_job *job;
    char *unread;
    size_t line_number, counts[COUNTS_USED];
    TR_ARRAY(part) parts;
    tr_texts textures;
    TR_ARRAY(triangle) triangles;
    tr_points vertices;
} reader;

static const char *next_line(reader *r)
{
    const char *line;
    do
        line = tr_scan_line(&r->unread, &r->line_number);
    while (line && tr_starts_with(line, "//"));
    return line;
}

/* Returns the rest of the line, or NULL. */
static const char *scan_numbers(const char *at, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!at || !tr_scan_number(&at, &numbers[i]))
            return NULL;
        tr_scan_word(&at, ",");
    }
    return at;
}

/* Counts that are wrong show as a line of one section being read as another's. */
static bool fail_in_line(const reader *r, const char *line, const char *expected)
{
    if (!line)
        return tr_import_job_fail(r->job, "the S3D file is cut short: it ends at line %zu, before %s", r->line_number,
                                  expected);
    return tr_import_job_fail(r->job, "line %zu: going by the file's counts, it should hold %s", r->line_number,
                              expected);
}

static bool read_numbers(reader *r, double *numbers, size_t count, const char *expected)
{
    const char *line = next_line(r), *rest = scan_numbers(line, numbers, count);
    if (!rest)
        return fail_in_line(r, line, expected);
    return tr_ends_cleanly(rest) ||
           tr_import_job_typo(r->job, r->line_number,
                              "it holds more than %s; a comma parts numbers, so decimals need a point", expected);
}

static bool read_counts(reader *r)
{
    double numbers[COUNTS_USED];
    if (!scan_numbers(next_line(r), numbers, 1) || !scan_numbers(next_line(r), numbers, COUNTS_USED))
        return false;
    for (int i = 0; i < COUNTS_USED; i++) {
        if (!tr_is_index(numbers[i], UINT32_MAX))
            return false;
        r->counts[i] = (size_t)numbers[i];
    }
    return true;
}

static bool read_parts(reader *r)
{
    /* Parts that overlapped could multiply a small file without end. */
    size_t unclaimed = r->counts[TRIANGLES];
    while (r->parts.count < r->counts[PARTS]) {
        double n[4];
        const char *line = next_line(r), *rest = scan_numbers(line, n, 4);
        if (!rest || !tr_is_index(n[3], unclaimed + 1) || !tr_is_index(n[2], r->counts[TRIANGLES] - (size_t)n[3] + 1))
            return fail_in_line(r, line, "a part: four numbers that lie within those counts, and a name");
        unclaimed -= (size_t)n[3];
        TR_PUSH(r->parts, (part){(size_t)n[2], (size_t)n[3], r->line_number, tr_unquote(rest)});
    }
    if (!r->parts.count)
        TR_PUSH(r->parts, (part){0, r->counts[TRIANGLES], 0, tr_copy_text("")});
    return true;
}

static bool read_textures(reader *r)
{
    while (r->textures.count < r->counts[TEXTURES]) {
        const char *line = next_line(r);
        if (!line)
            return fail_in_line(r, line, "a texture's name");
        TR_PUSH(r->textures, tr_unquote(line));
    }
    return true;
}

static bool read_triangles(reader *r)
{
    while (r->triangles.count < r->counts[TRIANGLES]) {
        double n[10];
        if (!read_numbers(r, n, 10, "a triangle's ten numbers"))
            return false;
        if (n[0] != -1 && r->textures.count && !tr_is_index(n[0], r->textures.count) &&
            !tr_import_job_typo(r->job, r->line_number, "it uses texture %.15g, but the %zu textures count from 0",
                                n[0], r->textures.count))
            return false;
        triangle added = {tr_is_index(n[0], r->textures.count) ? (uint32_t)n[0] : TR_NONE,
                          (uint32_t)r->triangles.count};
        for (size_t i = 0; i < 3; i++) {
            if (!tr_is_index(n[1 + i * 3], r->counts[VERTICES]))
                return tr_import_job_fail(r->job, "line %zu: it uses vertex %.15g, but the %zu vertices count from 0",
                                          r->line_number, n[1 + i * 3], r->counts[VERTICES]);
            added.corners[i].vertex = (uint32_t)n[1 + i * 3];
            added.corners[i].u = n[2 + i * 3] / 256;
            added.corners[i].v = n[3 + i * 3] / 256;
        }
        TR_PUSH(r->triangles, added);
    }
    return true;
}

/* Only the first frame. */
static bool read_vertices(reader *r)
{
    while (r->vertices.count < r->counts[VERTICES]) {
        double n[3];
        if (!read_numbers(r, n, 3, "a vertex's three numbers"))
            return false;
        TR_PUSH(r->vertices, (tr_vec3){n[0], n[1], n[2]});
    }
    return true;
}

/* Later frames have as many vertices again. */
static bool check_later_frames(reader *r)
{
    size_t count = 0, last_line = r->line_number;
    for (const char *line; (line = next_line(r)); count++, last_line = r->line_number) {
        const char *rest = scan_numbers(line, (double[3]){0}, 3);
        if (!rest || *rest)
            break;
    }
    return !r->vertices.count || count % r->vertices.count == 0 ||
           tr_import_job_typo(r->job, last_line, "the file has %zu vertices, though its counts say %zu for each frame",
                              r->vertices.count + count, r->vertices.count);
}

static bool check_parts(const reader *r)
{
    bool *is_claimed = tr_alloc(r->triangles.count, sizeof *is_claimed);
    TR_EACH (each, r->parts)
        memset(is_claimed + each->first, true, each->count);
    size_t first = 0;
    while (first < r->triangles.count && is_claimed[first])
        first++;
    free(is_claimed);
    return first == r->triangles.count ||
           tr_import_job_typo(r->job, r->parts.items[0].line, "of the parts from here on, none holds triangle %zu",
                              first);
}

typedef struct {
    const tr_vec3 *vertices;
    const triangle *triangles;
} triangle_run;

static tr_vec3 first_corner(const void *context, size_t index)
{
    const triangle_run *p = context;
    return p->vertices[p->triangles[index].corners[0].vertex];
}

static uint32_t add_triangles(reader *r, const triangle *triangles, size_t count)
{
    tr_vec3 origin = tr_choose_origin(count, first_corner, &(triangle_run){r->vertices.items, triangles});
    tr_geometry *geometry = tr_geometry_create();
    geometry->two_sided = true;
    uint32_t texture = triangles->texture;
    tr_image *image = texture == TR_NONE ? NULL : tr_texture_from_file(r->job, r->textures.items[texture]);
    geometry->material = tr_textured_material(r->job, image);
    for (const triangle *each = triangles; each < triangles + count; each++)
        for (int i = 0; i < 3; i++) {
            uint32_t index =
                tr_geometry_add_vertex(geometry, tr_sub(r->vertices.items[each->corners[i].vertex], origin), TR_ZERO,
                                       each->corners[i].u, each->corners[i].v);
            TR_PUSH(geometry->indices, index);
        }
    return tr_add_shape(r->job, geometry, origin, TR_USUAL_SMOOTHING);
}

static int by_texture(const void *left, const void *right)
{
    const triangle *a = left, *b = right;
    return a->texture != b->texture ? (a->texture > b->texture) - (a->texture < b->texture)
                                    : (a->order > b->order) - (a->order < b->order);
}

static void add_part(reader *r, const part *p)
{
    triangle *own = r->triangles.items + p->first;
    qsort(own, p->count, sizeof *own, by_texture);
    bool one_texture = own[0].texture == own[p->count - 1].texture;
    uint32_t node =
        tr_add_node(r->job, p->name, TR_NONE, one_texture ? add_triangles(r, own, p->count) : TR_NONE, TR_REST_POSE);
    for (size_t start = 0, end = 0; !one_texture && start < p->count; start = end) {
        while (end < p->count && own[end].texture == own[start].texture)
            end++;
        tr_add_mesh_node(r->job, node, add_triangles(r, own + start, end - start));
    }
}

static bool read_sections(reader *r, char *text)
{
    r->unread = text;
    if (!read_counts(r))
        return tr_import_job_fail(r->job, "line %zu: an S3D file must begin with its version, and then its counts",
                                  r->line_number);
    if (!read_parts(r) || !read_textures(r) || !read_triangles(r) || !read_vertices(r) || !check_later_frames(r) ||
        !check_parts(r))
        return false;
    tr_side_files_expect(r->job, &r->textures);
    TR_EACH (each, r->parts)
        if (each->count && r->triangles.items && r->vertices.items)
            add_part(r, each);
    return true;
}

static bool read_s3d(tr_import_job *job, tr_bytes file)
{
    tr_buffer text = {0};
    reader r = {job};
    bool read = tr_file_text(job, file, &text) && read_sections(&r, text.items);
    TR_EACH (each, r.parts)
        free(each->name);
    free(r.parts.items);
    tr_texts_free(&r.textures);
    free(r.triangles.items);
    free(r.vertices.items);
    free(text.items);
    return read;
}

static bool recognise_s3d(const tr_file_head *head)
{
    char *text = tr_copy_text(head->text);
    reader r = {.unread = text};
    bool recognised = tr_starts_with(text, "//") && read_counts(&r);
    free(text);
    return recognised;
}

const tr_format_reader TR_S3D_READER = {recognise_s3d, read_s3d};
