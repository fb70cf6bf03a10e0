/* Rewrites text and binary FBX files before Assimp reads them. */
#include "import/formats/fbx_rewrite.h"

#include "import/format.h"

#include <string.h>
#include <zlib.h>

static bool mentions(tr_bytes file, const char *word)
{
    for (const char *at = file.data, *end = at + file.size; (at = memchr(at, *word, (size_t)(end - at))); at++)
        if (tr_has_mark((tr_bytes){at, (size_t)(end - at)}, word))
            return true;
    return false;
}

/* Assimp does arithmetic on what is deformed or animated, which would spoil a placeholder. */
static bool has_rigid_meshes(tr_bytes file)
{
    return !mentions(file, "SubDeformer");
}

static bool has_still_nodes(tr_bytes file)
{
    return has_rigid_meshes(file) && !mentions(file, "KeyValueFloat");
}

/* Where the record that begins on this line ends, at its closing brace; or NULL. */
static const char *closing_brace(const char *at)
{
    for (int depth = 0; *(at += strcspn(at, "{}")); at++)
        if ((depth += *at == '{' ? 1 : -1) <= 0)
            return at;
    return NULL;
}

static void append_text_normals(tr_buffer *rewritten, const char *shape)
{
    const char *vertices = strstr(shape, "Vertices: *");
    size_t count = vertices ? strtoul(vertices + strlen("Vertices: *"), NULL, 10) : 0;
    if (!count || count > strlen(shape) || strstr(shape, "Normals:"))
        return;
    tr_buffer_print(rewritten, "\nNormals: *%zu {\na: 0", count);
    while (--count)
        tr_buffer_append(rewritten, ",0", 2);
    tr_buffer_print(rewritten, "\n}\n");
}

static void keep_far_points(tr_buffer *text, tr_points *far_points)
{
    bool moves_nodes = has_still_nodes(tr_bytes_of(text));
    tr_rewriter rewriter = {text, far_points};
    for (const char *line = text->items; *(line += strspn(line, " \t\n")); line += strcspn(line, "\n")) {
        const char *end = line + strcspn(line, "\n");
        if (tr_starts_with(line, "Vertices: *") && tr_starts_with(end += strspn(end, " \t\n"), "a:")) {
            tr_rewrite_points(&rewriter, end + strlen("a:"), SIZE_MAX);
        } else if (moves_nodes && tr_starts_with(line, "P: \"Lcl Translation\"")) {
            while (end[-1] != '"')
                end--;
            tr_rewrite_points(&rewriter, end, 1);
        }
    }
    tr_rewriter_finish(&rewriter);
}

void tr_rewrite_fbx_text(tr_buffer *text, tr_points *far_points)
{
    if (has_rigid_meshes(tr_bytes_of(text)))
        keep_far_points(text, far_points);
    tr_buffer rewritten = {0};
    const char *from = text->items;
    for (const char *start, *end; (start = strstr(from, "\"Shape\" {")) && (end = closing_brace(start)); from = end) {
        char *shape = tr_copy(start, (size_t)(end - start));
        tr_buffer_append(&rewritten, from, (size_t)(end - from));
        append_text_normals(&rewritten, shape);
        free(shape);
    }
    if (!rewritten.items)
        return;
    tr_buffer_append(&rewritten, from, strlen(from));
    free(text->items);
    *text = rewritten;
}

/* A binary record is three numbers (where it ends, and its values' count and size), a name, the values, and then the
 * records inside it. Since its end is counted from the file's start, adding anything means copying everything. */
typedef struct {
    tr_bytes file;
    size_t at, width; /* of those numbers */
    tr_buffer *copy;
    tr_points *far_points; /* NULL if there are to be no placeholders */
    bool moves_nodes, changed;
} copier;

typedef struct {
    size_t end;
    tr_bytes name, values;
} record;

static bool is_named(const record *r, const char *name)
{
    return r->name.size == strlen(name) && tr_has_mark(r->name, name);
}

/* False at the empty record that ends a list, or at nonsense. */
static bool peek_record(const copier *c, size_t limit, record *r)
{
    size_t header = c->width * 3 + 1;
    if (limit - c->at < header)
        return false;
    const char *start = c->file.data + c->at;
    size_t name = (unsigned char)start[header - 1], values = tr_little_endian(start + c->width * 2, 4);
    r->end = tr_little_endian(start, 4);
    if (r->end > limit || r->end < c->at + header + name + values)
        return false;
    r->name = (tr_bytes){start + header, name};
    r->values = (tr_bytes){start + header + name, values};
    return true;
}

static void copy_up_to(copier *c, size_t end)
{
    tr_buffer_append(c->copy, c->file.data + c->at, end - c->at);
    c->at = end;
}

static void append_binary_normals(copier *c, uint32_t count)
{
    const uint32_t array[3] = {count, 0, count * 4}; /* not compressed */
    size_t values = 1 + sizeof array + array[2];
    const uint64_t numbers[3] = {c->copy->count + c->width * 3 + strlen("\7Normals") + values, 1, values};
    for (int i = 0; i < 3; i++)
        tr_buffer_append(c->copy, &numbers[i], c->width);
    tr_buffer_print(c->copy, "\7Normalsf");
    tr_buffer_append(c->copy, array, sizeof array);
    for (uint32_t i = 0; i < count; i++)
        tr_buffer_append(c->copy, &(float){0}, sizeof(float));
    c->changed = true;
}

/* Three doubles, each `stride` bytes after the last. True if they were far. */
static bool put_placeholder(copier *c, char *numbers, size_t stride)
{
    double xyz[3];
    for (size_t i = 0; i < 3; i++)
        memcpy(&xyz[i], numbers + i * stride, sizeof(double));
    tr_vec3 point = {xyz[0], xyz[1], xyz[2]}, placeholder = tr_placeholder_for(c->far_points, point);
    const double replacement[3] = {placeholder.x, placeholder.y, placeholder.z};
    for (size_t i = 0; i < 3; i++)
        memcpy(numbers + i * stride, &replacement[i], sizeof(double));
    c->changed |= tr_is_far(point);
    return tr_is_far(point);
}

/* Its last values are three doubles, each after a letter. The record has just been copied. */
static void fix_translation(copier *c, const record *r)
{
    static const char start[] = "S\17\0\0\0Lcl Translation";
    const size_t stride = 1 + sizeof(double);
    if (r->values.size < sizeof start + 3 * stride || memcmp(r->values.data, start, sizeof start - 1) != 0)
        return;
    char *last = c->copy->items + c->copy->count - 3 * stride;
    if (last[0] == 'D' && last[stride] == 'D' && last[2 * stride] == 'D')
        put_placeholder(c, last + 1, stride);
}

/* An array is a letter, its count, whether it is deflated, its size and its bytes. The record has just been copied,
 * from `start` on, and gets a plain array if any of its points is far. */
static void fix_vertices(copier *c, const record *r, size_t start)
{
    enum { HEAD = 13, MOST_INFLATION = 1032 };
    if (r->values.size < HEAD || *r->values.data != 'd')
        return;
    uint64_t count = tr_little_endian(r->values.data + 1, 4), size = count * sizeof(double);
    tr_bytes stored = {r->values.data + HEAD, r->values.size - HEAD};
    bool is_deflated = tr_little_endian(r->values.data + 5, 4) != 0, has_far = false;
    if (size > (uint64_t)stored.size * (is_deflated ? MOST_INFLATION : 1) || c->copy->count + size > INT32_MAX)
        return;
    char *numbers = is_deflated ? tr_alloc(count, sizeof(double)) : tr_copy(stored.data, size);
    bool is_whole =
        !is_deflated || uncompress((Bytef *)numbers, &(uLongf){size}, (const Bytef *)stored.data, stored.size) == Z_OK;
    for (size_t i = 0; is_whole && i + 3 <= count; i += 3)
        has_far |= put_placeholder(c, numbers + i * sizeof(double), sizeof(double));
    if (has_far) {
        c->copy->count -= r->values.size - 1;
        tr_buffer_append(c->copy, (uint32_t[]){(uint32_t)count, 0, (uint32_t)size}, sizeof(uint32_t[3]));
        tr_buffer_append(c->copy, numbers, size);
        memcpy(c->copy->items + start + 2 * c->width, &(uint64_t){HEAD + size}, c->width);
    }
    free(numbers);
}

static void copy_records(copier *c, size_t limit, int depth)
{
    enum { MOST_DEPTH = 32, MOST_NUMBERS = 1 << 26 };
    bool has_indexes = false, has_normals = false;
    uint32_t numbers = 0;
    for (record r; depth < MOST_DEPTH && peek_record(c, limit, &r);) {
        has_indexes |= is_named(&r, "Indexes");
        has_normals |= is_named(&r, "Normals");
        if (is_named(&r, "Vertices") && r.values.size >= 5)
            numbers = tr_little_endian(r.values.data + 1, 4);
        size_t start = c->copy->count;
        copy_up_to(c, (size_t)(r.values.data + r.values.size - c->file.data));
        if (c->far_points && is_named(&r, "Vertices"))
            fix_vertices(c, &r, start);
        if (c->moves_nodes && is_named(&r, "P"))
            fix_translation(c, &r);
        copy_records(c, r.end, depth + 1);
        memcpy(c->copy->items + start, &(uint64_t){c->copy->count}, c->width);
    }
    if (has_indexes && !has_normals && numbers && numbers < MOST_NUMBERS && c->copy->count < INT32_MAX)
        append_binary_normals(c, numbers);
    copy_up_to(c, limit);
}

bool tr_rewrite_fbx_binary(tr_bytes file, tr_buffer *rewritten, tr_points *far_points)
{
    enum { HEADER_SIZE = 27, FIRST_WIDE_VERSION = 7500 };
    if (file.size < HEADER_SIZE)
        return false;
    copier c = {file,
                0,
                tr_little_endian(file.data + HEADER_SIZE - 4, 4) >= FIRST_WIDE_VERSION ? 8 : 4,
                rewritten,
                has_rigid_meshes(file) ? far_points : NULL,
                has_still_nodes(file)};
    copy_up_to(&c, HEADER_SIZE);
    copy_records(&c, file.size, 0);
    return c.changed;
}
