/* glTF's accessors: numbers of any type, packed, interleaved or sparse, checked against their buffer views. */
#include "import/gltf/reader.h"

/* 0 if it is no type of glTF's. */
static size_t component_size(int component)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 4};
    return component >= TR_GLTF_BYTE && component <= TR_GLTF_FLOAT ? sizes[component - TR_GLTF_BYTE] : 0;
}

#define LOAD(type, at) (*(type *)memcpy(&(type){0}, at, sizeof(type)))

static double component_at(const char *at, int component)
{
    switch (component) {
    case TR_GLTF_BYTE:
        return LOAD(int8_t, at);
    case TR_GLTF_UNSIGNED_BYTE:
        return LOAD(uint8_t, at);
    case TR_GLTF_SHORT:
        return LOAD(int16_t, at);
    case TR_GLTF_UNSIGNED_SHORT:
        return LOAD(uint16_t, at);
    case TR_GLTF_INT:
        return LOAD(int32_t, at);
    case TR_GLTF_UNSIGNED_INT:
        return LOAD(uint32_t, at);
    default:
        return LOAD(float, at);
    }
}

static void unpack_element(const tr_gltf_elements *elements, size_t index, double *into)
{
    static const double greatest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX};
    size_t size = component_size(elements->component);
    const char *at = elements->data + index * elements->stride;
    for (int i = 0; i < elements->width; i++, at += size) {
        into[i] = component_at(at, elements->component);
        if (elements->normalized && elements->component != TR_GLTF_FLOAT)
            into[i] = tr_max(into[i] / greatest[elements->component - TR_GLTF_BYTE], -1);
    }
}

/* Elements with no data are zeros. */
tr_gltf_values tr_gltf_unpack(tr_gltf_reader *reader, const tr_gltf_elements *elements, tr_gltf_range range)
{
    size_t count = range.count == SIZE_MAX ? elements->count : range.count;
    if (!component_size(elements->component))
        tr_gltf_set_failure(reader, "the glTF file is corrupt: an accessor has numbers of an unknown type");
    if (range.first > elements->count || count > elements->count - range.first)
        tr_gltf_set_failure(reader, "the glTF file is corrupt: an accessor has %zu elements, where %zu are needed",
                            elements->count, range.first + count);
    if (!tr_gltf_spend(reader, (double)count * elements->width))
        return (tr_gltf_values){0};
    size_t width = (size_t)elements->width;
    tr_gltf_values values = {tr_alloc(count * width, sizeof(double)), count, elements->width};
    for (size_t i = 0; i < count && elements->data; i++)
        unpack_element(elements, range.first + i, values.items + i * width);
    return values;
}

/* Gives the elements their data and stride. */
static bool locate(tr_gltf_reader *reader, int accessor, int view, size_t offset, tr_gltf_elements *elements)
{
    tr_bytes bytes = tr_gltf_view_bytes(reader, view);
    if (!bytes.data)
        return false;
    size_t size = component_size(elements->component) * (size_t)elements->width;
    size_t stride = (size_t)tr_gltf_integer(&reader->views->members.items[view], "byteStride", 0);
    elements->stride = stride ? stride : size;
    if (!size)
        return tr_gltf_corrupt(reader, "accessor %d has numbers of an unknown type", accessor);
    if (offset > bytes.size ||
        (elements->count &&
         (size > bytes.size - offset || elements->count - 1 > (bytes.size - offset - size) / elements->stride)))
        return tr_gltf_corrupt(reader, "accessor %d runs past the end of buffer view %d", accessor, view);
    elements->data = bytes.data + offset;
    return true;
}

static void apply_sparse(tr_gltf_reader *reader, int index, size_t first, tr_gltf_values *values)
{
    const tr_gltf_accessor *accessor = &reader->document->accessors.items[index];
    size_t count = (size_t)accessor->sparse.count;
    tr_gltf_elements places = {NULL, count, 0, accessor->sparse.index_component, 1};
    tr_gltf_elements changes = {NULL, count, 0, accessor->component, values->width, accessor->normalized};
    if (!locate(reader, index, accessor->sparse.index_view, (size_t)accessor->sparse.index_offset, &places) ||
        !locate(reader, index, accessor->sparse.value_view, (size_t)accessor->sparse.value_offset, &changes) ||
        !tr_gltf_spend(reader, (double)count))
        return;
    for (size_t i = 0; i < count && !reader->failed; i++) {
        double place = 0;
        unpack_element(&places, i, &place);
        if (!(place >= 0 && place < (double)accessor->count))
            tr_gltf_set_failure(reader, "the glTF file is corrupt: sparse accessor %d changes an element that it lacks",
                                index);
        else if (place >= (double)first && place - (double)first < (double)values->count)
            unpack_element(&changes, i, values->items + ((size_t)place - first) * (size_t)values->width);
    }
}

tr_gltf_values tr_gltf_read_accessor(tr_gltf_reader *reader, int index, int width, tr_gltf_range range,
                                     const tr_gltf_elements *decoded)
{
    const tr_gltf_accessor *accessor = TR_GLTF_ITEM(reader, "accessor", reader->document->accessors, index);
    if (!accessor)
        return (tr_gltf_values){0};
    tr_gltf_elements elements =
        decoded ? *decoded : (tr_gltf_elements){NULL, accessor->count, 0, accessor->component, accessor->width};
    elements.normalized = accessor->normalized;
    if (elements.width < width)
        tr_gltf_set_failure(reader,
                            "the glTF file is corrupt: the elements of accessor %d need %d numbers, and have %d", index,
                            width, elements.width);
    if (!decoded && accessor->view >= 0)
        locate(reader, index, accessor->view, accessor->offset, &elements);
    tr_gltf_values values = tr_gltf_unpack(reader, &elements, range);
    if (values.items && accessor->sparse.count > 0)
        apply_sparse(reader, index, range.first, &values);
    if (!reader->failed)
        return values;
    free(values.items);
    return (tr_gltf_values){0};
}

tr_affine tr_gltf_affine(const double *matrix)
{
    double m[16];
    for (int i = 0; i < 16; i++)
        m[i] = tr_is_sane(matrix[i]) ? matrix[i] : 0;
    return (tr_affine){tr_gltf_vec3(m), tr_gltf_vec3(m + 4), tr_gltf_vec3(m + 8), tr_gltf_vec3(m + 12)};
}
