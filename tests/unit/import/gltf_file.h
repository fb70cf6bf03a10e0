/* Writing small .glb files, for the glTF reader's tests. Their JSON is given with single quotes. */
#pragma once

#include "fixture.h"

#include "import/gltf/library.h"

typedef struct {
    tr_buffer binary, views, accessors, bytes;
    int view_count, accessor_count;
} glb;

/* Each returns the index of what it adds. `more` is further members, each after a comma. */
static inline int add_view(glb *file, const void *data, size_t size, const char *more)
{
    tr_buffer_print(&file->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", file->view_count ? "," : "",
                    file->binary.count, size, more);
    tr_buffer_append(&file->binary, data, size);
    tr_buffer_append(&file->binary, "\0\0\0", -size % 4);
    return file->view_count++;
}

/* `view` may be -1. */
static inline int add_accessor(glb *file, int view, int component, const char *type, size_t count, const char *more)
{
    tr_buffer_print(&file->accessors, "%s{'componentType':%d,'type':'%s','count':%zu%s",
                    file->accessor_count ? "," : "", component, type, count, more);
    if (view >= 0)
        tr_buffer_print(&file->accessors, ",'bufferView':%d", view);
    tr_buffer_print(&file->accessors, "}");
    return file->accessor_count++;
}

#define VIEW(file, c_type, ...) add_view(file, (c_type[]){__VA_ARGS__}, sizeof(c_type[]){__VA_ARGS__}, "")
#define FLOATS(file, type, count, ...) \
    add_accessor(file, VIEW(file, float, __VA_ARGS__), TR_GLTF_FLOAT, type, count, "")
#define NORMALIZED ",'normalized':true"

/* Accessor 0 and buffer view 0 are the corners of a triangle. */
static inline glb triangle_file(void)
{
    glb file = {0};
    FLOATS(&file, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return file;
}

/* One node with one primitive, which has those members. */
#define PRIMITIVE(members) "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{" members "}]}]"
#define TRIANGLE "'attributes':{'POSITION':0}"

static inline char *with_double_quotes(char *text)
{
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    return text;
}

/* The bytes last until the next call. Buffer 1 has no data, like the fallback for meshopt. */
static inline tr_bytes pack(glb *file, const char *members)
{
    char *json =
        with_double_quotes(tr_format("{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu},{'byteLength':99999}],"
                                     "'bufferViews':[%s],'accessors':[%s],%s}   ",
                                     file->binary.count, file->views.items, file->accessors.items, members));
    uint32_t json_size = (uint32_t)strlen(json) / 4 * 4, binary_size = (uint32_t)file->binary.count;
    file->bytes.count = 0;
    tr_buffer_append(&file->bytes, (uint32_t[]){0x46546c67, 2, 28 + json_size + binary_size, json_size, 0x4e4f534a},
                     20);
    tr_buffer_append(&file->bytes, json, json_size);
    tr_buffer_append(&file->bytes, (uint32_t[]){binary_size, 0x4e4942}, 8);
    tr_buffer_append(&file->bytes, file->binary.items, binary_size);
    free(json);
    return tr_bytes_of(&file->bytes);
}

static inline void free_glb(glb *file)
{
    free(file->binary.items);
    free(file->views.items);
    free(file->accessors.items);
    free(file->bytes.items);
}

/* Frees the file. A picture, t.tga, lies beside it. */
static inline tr_model *import_glb(glb *file, const char *members)
{
    tr_model *model = import(FILES({"a", pack(file, members)}, {"t.tga", ORANGE_TGA}));
    free_glb(file);
    return model;
}

static inline void assert_floats(const float *got, const double *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(got[i] - wanted[i]) < 1e-4))
            fail_msg("number %zu is %g, not %g", i, got[i], wanted[i]);
}

#define assert_numbers(got, ...) \
    assert_floats(got, (double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))
