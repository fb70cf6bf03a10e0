/* S3D, version 103: sections in a fixed order, each after a `//` line, with commas between values. */
#include "import/format.h"
#include "import/node.h"
#include "import/scan.h"
#include "import/shape.h"
#include "import/side_file.h"
#include "import/texture.h"

#include <string.h>

enum { TEXTURES, TRIANGLES, VERTICES, PARTS, COUNTS_USED };

typedef struct {
    size_t first, count;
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
    tr_job *job;
    char *unread;
    size_t line_number, counts[COUNTS_USED];
    TR_ARRAY(part) parts;
    tr_texts textures;
    TR_ARRAY(triangle) triangles;
    TR_ARRAY(tr_vec3) vertices;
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
        const char *rest = scan_numbers(next_line(r), n, 4);
        if (!rest || !tr_is_index(n[3], unclaimed + 1) || !tr_is_index(n[2], r->counts[TRIANGLES] - (size_t)n[3] + 1))
            return false;
        unclaimed -= (size_t)n[3];
        TR_PUSH(r->parts, (part){(size_t)n[2], (size_t)n[3], tr_unquote(rest)});
    }
    if (!r->parts.count)
        TR_PUSH(r->parts, (part){0, r->counts[TRIANGLES], tr_copy_text("")});
    return true;
}

static bool read_textures(reader *r)
{
    while (r->textures.count < r->counts[TEXTURES]) {
        const char *line = next_line(r);
        if (!line)
            return false;
        TR_PUSH(r->textures, tr_unquote(line));
    }
    return true;
}

static bool read_triangles(reader *r)
{
    while (r->triangles.count < r->counts[TRIANGLES]) {
        double n[10];
        if (!scan_numbers(next_line(r), n, 10))
            return false;
        triangle added = {tr_is_index(n[0], r->textures.count) ? (uint32_t)n[0] : TR_NONE,
                          (uint32_t)r->triangles.count};
        for (size_t i = 0; i < 3; i++) {
            if (!tr_is_index(n[1 + i * 3], r->counts[VERTICES]))
                return false;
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
        if (!scan_numbers(next_line(r), n, 3))
            return false;
        TR_PUSH(r->vertices, (tr_vec3){n[0], n[1], n[2]});
    }
    return true;
}

static uint32_t add_triangles(reader *r, const triangle *triangles, size_t count)
{
    tr_geometry *geometry = tr_geometry_create();
    geometry->two_sided = true;
    uint32_t texture = triangles->texture;
    tr_image *image = texture == TR_NONE ? NULL : tr_texture_from_file(r->job, r->textures.items[texture]);
    if (image) {
        geometry->surface = tr_surface_copy(&(tr_surface){TR_PLAIN_SURFACE, {[TR_BASE_MAP] = image}});
        geometry->surface->values.alpha_mode = tr_texture_alpha_mode(r->job, image);
    }
    for (const triangle *each = triangles; each < triangles + count; each++)
        for (int i = 0; i < 3; i++) {
            uint32_t index = tr_geometry_add_vertex(geometry, r->vertices.items[each->corners[i].vertex], TR_ZERO,
                                                    each->corners[i].u, each->corners[i].v);
            TR_PUSH(geometry->indices, index);
        }
    return tr_add_shape(r->job, geometry, TR_USUAL_SMOOTHING);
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
        tr_add_node(r->job, "", node, add_triangles(r, own + start, end - start), TR_REST_POSE);
    }
}

static bool read_sections(reader *r, char *text)
{
    r->unread = text;
    if (!read_counts(r) || !read_parts(r) || !read_textures(r) || !read_triangles(r) || !read_vertices(r))
        return tr_job_fail(r->job, "the S3D file is corrupt or cut short at line %zu", r->line_number);
    tr_side_files_expect(r->job, &r->textures);
    TR_EACH (each, r->parts)
        if (each->count && r->triangles.items && r->vertices.items)
            add_part(r, each);
    return true;
}

static bool read_s3d(tr_job *job, tr_bytes file)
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

static bool recognise_s3d(const tr_sample *sample)
{
    char *text = tr_copy_text(sample->text);
    reader r = {.unread = text};
    bool recognised = tr_starts_with(text, "//") && read_counts(&r);
    free(text);
    return recognised;
}

const tr_format_reader TR_S3D_READER = {recognise_s3d, read_s3d};
