#include "import/fbx_shapes.h"

#include "import/format.h"

#include <string.h>

/* Where the record that begins on this line ends, at its closing brace; or NULL. */
static const char *closing_brace(const char *at)
{
    for (int depth = 0; *(at += strcspn(at, "{}")); at++)
        if ((depth += *at == '{' ? 1 : -1) <= 0)
            return at;
    return NULL;
}

static void append_text_normals(tr_buffer *mended, const char *shape)
{
    const char *vertices = strstr(shape, "Vertices: *");
    size_t count = vertices ? strtoul(vertices + strlen("Vertices: *"), NULL, 10) : 0;
    if (!count || count > strlen(shape) || strstr(shape, "Normals:"))
        return;
    tr_buffer_print(mended, "\nNormals: *%zu {\na: 0", count);
    while (--count)
        tr_buffer_append(mended, ",0", 2);
    tr_buffer_print(mended, "\n}\n");
}

void tr_mend_fbx_text(tr_buffer *text)
{
    tr_buffer mended = {0};
    const char *from = text->items;
    for (const char *start, *end; (start = strstr(from, "\"Shape\" {")) && (end = closing_brace(start)); from = end) {
        char *shape = tr_copy(start, (size_t)(end - start));
        tr_buffer_append(&mended, from, (size_t)(end - from));
        append_text_normals(&mended, shape);
        free(shape);
    }
    if (!mended.items)
        return;
    tr_buffer_append(&mended, from, strlen(from));
    free(text->items);
    *text = mended;
}

/* A binary record is three numbers (where it ends, and its values' count and size), a name, the values, and then the
 * records inside it. Since its end is counted from the file's start, adding anything means copying everything. */
typedef struct {
    tr_bytes file;
    size_t at, width; /* of those numbers */
    tr_buffer *copy;
    bool changed;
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
    size_t name = (unsigned char)start[header - 1], values = tr_little_number(start + c->width * 2, 4);
    r->end = tr_little_number(start, 4);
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

static void copy_records(copier *c, size_t limit, int depth)
{
    enum { MOST_DEPTH = 32, MOST_NUMBERS = 1 << 26 };
    bool has_indexes = false, has_normals = false;
    uint32_t numbers = 0;
    for (record r; depth < MOST_DEPTH && peek_record(c, limit, &r);) {
        has_indexes |= is_named(&r, "Indexes");
        has_normals |= is_named(&r, "Normals");
        if (is_named(&r, "Vertices") && r.values.size >= 5)
            numbers = tr_little_number(r.values.data + 1, 4);
        size_t start = c->copy->count;
        copy_up_to(c, (size_t)(r.values.data + r.values.size - c->file.data));
        copy_records(c, r.end, depth + 1);
        memcpy(c->copy->items + start, &(uint64_t){c->copy->count}, c->width);
    }
    if (has_indexes && !has_normals && numbers && numbers < MOST_NUMBERS && c->copy->count < INT32_MAX)
        append_binary_normals(c, numbers);
    copy_up_to(c, limit);
}

bool tr_mend_fbx_binary(tr_bytes file, tr_buffer *mended)
{
    enum { HEADER_SIZE = 27, FIRST_WIDE_VERSION = 7500 };
    if (file.size < HEADER_SIZE)
        return false;
    copier c = {file, 0, tr_little_number(file.data + HEADER_SIZE - 4, 4) >= FIRST_WIDE_VERSION ? 8 : 4, mended};
    copy_up_to(&c, HEADER_SIZE);
    copy_records(&c, file.size, 0);
    return c.changed;
}
