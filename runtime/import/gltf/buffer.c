/* glTF's buffers and buffer views, each fetched or decompressed when it is first needed. */
#include "import/gltf/reader.h"

#include "import/side_file.h"

#include <meshoptimizer.h>
#include <strings.h>

/* Draco shrinks a regular mesh several hundred times. */
enum { NUMBERS_PER_BYTE = 256 };

bool tr_gltf_is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", 5) == 0;
}

bool tr_gltf_decode_uri(const char *uri, tr_buffer *bytes)
{
    const char *text = strstr(uri, ";base64,");
    if (!text)
        return false;
    TR_RESERVE(*bytes, strlen(text));
    bytes->count = tr_gltf_decode_base64(text + strlen(";base64,"), bytes->items);
    return true;
}

static void load_buffer(tr_gltf_reader *reader, int index, tr_gltf_data *data)
{
    const char *uri = tr_json_text(&reader->buffers->members.items[index], "uri");
    tr_buffer why = {0};
    if (!uri && !reader->binary_chunk.data)
        tr_gltf_set_failure(reader, "the glTF file is corrupt: buffer %d has no data", index);
    else if (uri && tr_gltf_is_data_uri(uri) && !tr_gltf_decode_uri(uri, &data->owned))
        tr_gltf_set_failure(reader, "the glTF file is corrupt: the data of buffer %d is not in base64", index);
    else if (uri && !tr_gltf_is_data_uri(uri) && !tr_side_file_find(reader->job, uri, &data->owned, NULL, &why))
        tr_gltf_set_failure(reader, "it needs the file \"%.300s\", which %s", uri, why.items);
    free(why.items);
    data->bytes = uri ? tr_bytes_of(&data->owned) : reader->binary_chunk;
    data->loaded = true;
    if (uri || !index)
        reader->allowance += (double)data->bytes.size * NUMBERS_PER_BYTE;
}

static tr_bytes slice(tr_gltf_reader *reader, int buffer, size_t offset, size_t length)
{
    if (!tr_gltf_check_index(reader, "buffer", buffer, reader->buffers->members.count))
        return (tr_bytes){0};
    tr_gltf_data *data = &reader->buffer_data[buffer];
    if (!data->loaded)
        load_buffer(reader, buffer, data);
    const char *uri = tr_json_text(&reader->buffers->members.items[buffer], "uri");
    if (!data->bytes.size || offset > data->bytes.size || length > data->bytes.size - offset) {
        if (uri && !tr_gltf_is_data_uri(uri))
            tr_gltf_set_failure(reader, "the file \"%.300s\" is cut short, or is not this model's", uri);
        tr_gltf_set_failure(reader, "the glTF file is corrupt: a buffer view runs past the end of buffer %d", buffer);
    }
    return reader->failed ? (tr_bytes){0} : (tr_bytes){data->bytes.data + offset, length};
}

static bool is_text(const char *text, const char *wanted)
{
    return text && strcmp(text, wanted) == 0;
}

/* The library asserts on a stride or count that its codec does not allow. */
static bool decode_meshopt(const char *mode, void *into, size_t count, size_t stride, tr_bytes packed)
{
    const unsigned char *from = (const unsigned char *)packed.data;
    if (is_text(mode, "ATTRIBUTES") && stride % 4 == 0)
        return meshopt_decodeVertexBuffer(into, count, stride, from, packed.size) == 0;
    if (is_text(mode, "TRIANGLES") && (stride == 2 || stride == 4) && count % 3 == 0)
        return meshopt_decodeIndexBuffer(into, count, stride, from, packed.size) == 0;
    if (is_text(mode, "INDICES") && (stride == 2 || stride == 4))
        return meshopt_decodeIndexSequence(into, count, stride, from, packed.size) == 0;
    return false;
}

static bool undo_filter(const char *filter, void *data, size_t count, size_t stride)
{
    if (is_text(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(data, count, stride);
    else if (is_text(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(data, count, stride);
    else if (is_text(filter, "EXPONENTIAL") && stride % 4 == 0)
        meshopt_decodeFilterExp(data, count, stride);
    else
        return !filter || is_text(filter, "NONE");
    return true;
}

static void decompress(tr_gltf_reader *reader, int view, const tr_json *meshopt, tr_gltf_data *data)
{
    enum { WIDEST = 256 };
    size_t count = (size_t)tr_gltf_integer(meshopt, "count", 0),
           stride = (size_t)tr_gltf_integer(meshopt, "byteStride", 0);
    tr_bytes packed =
        slice(reader, tr_gltf_integer(meshopt, "buffer", -1), (size_t)tr_gltf_integer(meshopt, "byteOffset", 0),
              (size_t)tr_gltf_integer(meshopt, "byteLength", 0));
    if (!packed.data || !tr_gltf_spend(reader, (double)count * (double)stride / 4))
        return;
    data->owned.items = tr_alloc(count * stride + 1, 1);
    data->bytes = (tr_bytes){data->owned.items, count * stride};
    if (!stride || stride > WIDEST ||
        !decode_meshopt(tr_json_text(meshopt, "mode"), data->owned.items, count, stride, packed) ||
        !undo_filter(tr_json_text(meshopt, "filter"), data->owned.items, count, stride))
        tr_gltf_set_failure(reader, "buffer view %d is corrupt, or has a newer kind of %s than Troupe reads", view,
                            meshopt->key);
}

tr_bytes tr_gltf_view_bytes(tr_gltf_reader *reader, int index)
{
    const tr_gltf_view *view = TR_GLTF_ITEM(reader, "buffer view", reader->document->views, index);
    if (!view || reader->failed)
        return (tr_bytes){0};
    tr_gltf_data *data = &reader->view_data[index];
    if (!data->loaded) {
        tr_json meshopt = tr_gltf_extension(view->extensions, "EXT_meshopt_compression");
        if (!meshopt.kind)
            meshopt = tr_gltf_extension(view->extensions, "KHR_meshopt_compression");
        if (meshopt.kind)
            decompress(reader, index, &meshopt, data);
        else
            data->bytes = slice(reader, view->buffer, view->offset, view->length);
        tr_json_free(&meshopt);
        data->loaded = true;
    }
    return reader->failed ? (tr_bytes){0} : data->bytes;
}
