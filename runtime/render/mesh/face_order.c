/* A counting sort of triangles by the mean distance of their corners. */
#include "render/mesh/face_order.h"

#include "asset/deform.h"
#include "scene/components/rig.h"

#include <string.h>

/* Triangles in one bucket are too close to tell apart, and keep the order that they were given in. */
enum { FEWEST_BUCKETS = 1024, BUCKETS_PER_TRIANGLE = 4 };

static void measure_vertices(tr_face_sorter *sorter, const tr_draw_list *list, const tr_item *item)
{
    const tr_geometry *geometry = item->geometry;
    bool is_posed = tr_geometry_deforms(geometry), is_perspective = tr_same(list->sight, TR_ZERO);
    if (is_posed) {
        TR_RESERVE(sorter->posed, geometry->vertices.count);
        tr_deform(geometry, tr_drawable_deformation(list->world, item->node), sorter->posed.items);
    }
    tr_affine frame = tr_item_frame(item);
    for (size_t i = 0; i < geometry->vertices.count; i++) {
        const float *own = is_posed ? sorter->posed.items[i].position : geometry->vertices.items[i].position;
        tr_vec3 point = tr_affine_point(&frame, tr_from_floats(own));
        sorter->distances.items[i] = (float)(is_perspective ? sqrt(tr_dot(point, point)) : tr_dot(point, list->sight));
    }
}

static uint32_t bucket_of(float distance, float furthest, float scale, size_t buckets)
{
    float place = (furthest - distance) * scale;
    return place > 0 ? (uint32_t)tr_min(place, (double)(buckets - 1)) : 0;
}

static void sort_triangles(tr_face_sorter *sorter, const tr_geometry *geometry)
{
    size_t count = geometry->indices.count / 3, buckets = FEWEST_BUCKETS + BUCKETS_PER_TRIANGLE * count;
    const uint32_t *corners = geometry->indices.items;
    const float *of_vertex = sorter->distances.items;
    float *sums = sorter->distances.items + geometry->vertices.count, nearest = INFINITY, furthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sums[i] = of_vertex[corners[3 * i]] + of_vertex[corners[3 * i + 1]] + of_vertex[corners[3 * i + 2]];
        nearest = sums[i] < nearest ? sums[i] : nearest;
        furthest = sums[i] > furthest ? sums[i] : furthest;
    }
    float scale = furthest > nearest ? (float)buckets / (furthest - nearest) : 0;
    TR_RESERVE(sorter->starts, buckets + 1);
    uint32_t *starts = memset(sorter->starts.items, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[bucket_of(sums[i], furthest, scale, buckets) + 1]++;
    for (size_t i = 1; i < buckets; i++)
        starts[i] += starts[i - 1];
    TR_RESERVE(sorter->indices, 3 * count);
    for (size_t i = 0; i < count; i++) {
        size_t place = starts[bucket_of(sums[i], furthest, scale, buckets)]++;
        memcpy(sorter->indices.items + 3 * place, corners + 3 * i, 3 * sizeof *corners);
    }
    sorter->indices.count = 3 * count;
}

void tr_draw_sorted_faces(tr_face_sorter *sorter, const tr_draw_list *list, const tr_item *item)
{
    TR_RESERVE(sorter->distances, item->geometry->vertices.count + item->geometry->indices.count / 3);
    measure_vertices(sorter, list, item);
    sort_triangles(sorter, item->geometry);
    GLint own_indices = 0;
    glGetIntegerv(GL_ELEMENT_ARRAY_BUFFER_BINDING, &own_indices);
    if (!sorter->buffer)
        glGenBuffers(1, &sorter->buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, sorter->buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(sorter->indices.count * sizeof(uint32_t)), sorter->indices.items,
                 GL_STREAM_DRAW);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)sorter->indices.count, GL_UNSIGNED_INT, NULL, 1);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (GLuint)own_indices);
}

void tr_face_sorter_free(tr_face_sorter *sorter)
{
    glDeleteBuffers(1, &sorter->buffer);
    free(sorter->posed.items);
    free(sorter->distances.items);
    free(sorter->starts.items);
    free(sorter->indices.items);
}
