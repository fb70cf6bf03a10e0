#include "render/merge.h"

#include "render/program.h"

#include <string.h>

/* Sending a little at a time lets the driver's threads fill one batch's pixels while the next is prepared. */
enum { BATCH_VERTICES = 4096, BATCH_INDICES = BATCH_VERTICES * 2 };

static float dot3(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross3(const float *a, const float *b, float sign, float *out)
{
    out[0] = sign * (a[1] * b[2] - a[2] * b[1]);
    out[1] = sign * (a[2] * b[0] - a[0] * b[2]);
    out[2] = sign * (a[0] * b[1] - a[1] * b[0]);
}

static void add_item(tr_merger *merger, const tr_item *item, const float *planes, const float viewer[4])
{
    /* The cofactors carry normals out of the geometry's frame, and, transposed, carry the viewer into it. */
    float cofactors[3][3], sign = item->mirrored ? -1.0F : 1.0F, local[4] = {0};
    for (int i = 0; i < 3; i++) {
        cross3(item->rows[(i + 1) % 3], item->rows[(i + 2) % 3], sign, cofactors[i]);
        float offset = viewer[i] - viewer[3] * item->rows[i][3];
        for (int k = 0; k < 3; k++)
            local[k] += cofactors[i][k] * offset;
    }
    local[3] = viewer[3] * dot3(cofactors[0], item->rows[0]);

    const tr_geometry *geometry = item->geometry;
    const uint32_t *corner = geometry->indices.items, *end = corner + geometry->indices.count;
    tr_merged_vertex *vertices = merger->vertices.items;
    uint16_t *out = merger->indices.items + merger->indices.count, placed[TR_MOST_MERGED_VERTICES];
    size_t count = merger->vertices.count;
    uint64_t is_placed = 0;
    for (; corner < end; corner += 3, planes += 4) {
        if (dot3(planes, local) + planes[3] * local[3] <= 0)
            continue;
        for (int k = 0; k < 3; k++) {
            uint32_t index = corner[item->mirrored ? 2 - k : k];
            if (!(is_placed >> index & 1)) {
                const tr_vertex *from = &geometry->vertices.items[index];
                tr_merged_vertex *to = &vertices[count];
                for (int i = 0; i < 3; i++) {
                    to->position[i] = dot3(item->rows[i], from->position) + item->rows[i][3];
                    to->normal[i] = dot3(cofactors[i], from->normal);
                }
                memcpy(to->look, item->material->linear, sizeof to->look);
                is_placed |= (uint64_t)1 << index;
                placed[index] = (uint16_t)count++;
            }
            *out++ = placed[index];
        }
    }
    merger->vertices.count = count;
    merger->indices.count = (size_t)(out - merger->indices.items);
}

static void prepare(tr_merger *merger)
{
    TR_RESERVE(merger->vertices, BATCH_VERTICES + TR_MOST_MERGED_VERTICES);
    TR_RESERVE(merger->indices, BATCH_INDICES + TR_MOST_MERGED_TRIANGLES * 3);
    glGenVertexArrays(1, &merger->vertex_array);
    glGenBuffers(1, &merger->vertex_buffer);
    glGenBuffers(1, &merger->index_buffer);
    glBindVertexArray(merger->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, merger->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, merger->index_buffer);
    size_t stride = sizeof(tr_merged_vertex);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, stride, offsetof(tr_merged_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, stride, offsetof(tr_merged_vertex, normal));
    for (GLuint i = 0; i < 3; i++)
        tr_gpu_attribute(TR_IN_DIFFUSE + i, 4, GL_FLOAT, stride,
                         offsetof(tr_merged_vertex, look) + i * sizeof(float[4]));
}

static size_t send(tr_merger *merger)
{
    size_t count = merger->indices.count;
    if (!count)
        return 0;
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(merger->vertices.count * sizeof(tr_merged_vertex)),
                 merger->vertices.items, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(uint16_t)), merger->indices.items,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_SHORT, NULL);
    merger->vertices.count = merger->indices.count = 0;
    return 1;
}

size_t tr_merger_draw(tr_merger *merger, tr_gpu_cache *cache, const tr_sorted_item *items, size_t count,
                      const float viewer[4])
{
    if (!merger->vertex_array)
        prepare(merger);
    glBindVertexArray(merger->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, merger->vertex_buffer);
    size_t draws = 0;
    const float *planes = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || items[i].item->geometry != items[i - 1].item->geometry)
            planes = tr_gpu_planes(cache, items[i].item->geometry);
        add_item(merger, items[i].item, planes, viewer);
        if (merger->vertices.count >= BATCH_VERTICES || merger->indices.count >= BATCH_INDICES) {
            draws += send(merger);
            glFlush();
        }
    }
    return draws + send(merger);
}

void tr_merger_free(tr_merger *merger)
{
    glDeleteVertexArrays(1, &merger->vertex_array);
    glDeleteBuffers(1, &merger->vertex_buffer);
    glDeleteBuffers(1, &merger->index_buffer);
    free(merger->vertices.items);
    free(merger->indices.items);
}
