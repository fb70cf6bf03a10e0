/* Dynamic batching: transforms small meshes on the CPU into one vertex buffer. */
#include "render/mesh/batching.h"

#include "render/mesh/material.h"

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

/* The cofactors carry normals out of the geometry's frame, and, transposed, carry the viewer into it. */
static void find_cofactors(const tr_item *item, const float viewer[4], float cofactors[3][3], float local[4])
{
    float sign = item->mirrored ? -1.0F : 1.0F, offset[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        cross3(item->rows[(i + 1) % 3], item->rows[(i + 2) % 3], sign, cofactors[i]);
        offset[i] = viewer[i] - viewer[3] * item->rows[i][3];
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        local[k] = cofactors[0][k] * offset[0] + cofactors[1][k] * offset[1] + cofactors[2][k] * offset[2];
    local[3] = viewer[3] * dot3(cofactors[0], item->rows[0]);
}

/* Whether its triangles are so small that many will miss every pixel. */
static bool is_fine(const tr_item *item, const tr_pixel_grid *grid)
{
    float w = dot3(grid->rows[2], item->centre) + grid->rows[2][3];
    return dot3(item->half, item->half) * grid->scale * grid->scale < (float)item->geometry->indices.count * w * w;
}

typedef float column __attribute__((vector_size(16)));

static column combine(const column columns[3], const float weights[3])
{
    return columns[0] * weights[0] + columns[1] * weights[1] + columns[2] * weights[2];
}

/* Returns a bit for each vertex of the kept triangles. */
static uint64_t corners_of(const uint32_t *indices, uint64_t kept)
{
    uint64_t used = 0;
    for (; kept; kept &= kept - 1) {
        const uint32_t *corner = indices + (size_t)__builtin_ctzll(kept) * 3;
        used |= (uint64_t)1 << corner[0] | (uint64_t)1 << corner[1] | (uint64_t)1 << corner[2];
    }
    return used;
}

/* Notes in `placed` where each went. Columns are stored whole, and so spill into the next vertex's room. */
static void add_vertices(tr_batcher *batcher, const tr_item *item, float cofactors[3][3], uint64_t used,
                         uint16_t *placed)
{
    column moving[4], turning[3];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        moving[k] = (column){item->rows[0][k], item->rows[1][k], item->rows[2][k], 0};
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        turning[k] = (column){cofactors[0][k], cofactors[1][k], cofactors[2][k], 0};
    const tr_vertex *from = item->geometry->vertices.items;
    char *to = (char *)(batcher->vertices.items + batcher->vertices.count);
    size_t count = batcher->vertices.count;
    for (; used; used &= used - 1, to += sizeof(tr_merged_vertex)) {
        int index = __builtin_ctzll(used);
        column position = combine(moving, from[index].position) + moving[3];
        column normal = combine(turning, from[index].normal);
        memcpy(to + offsetof(tr_merged_vertex, position), &position, sizeof position);
        memcpy(to + offsetof(tr_merged_vertex, normal), &normal, sizeof normal);
        placed[index] = (uint16_t)count++;
    }
    batcher->vertices.count = count;
}

static void add_triangles(tr_batcher *batcher, const tr_item *item, float cofactors[3][3], uint64_t kept)
{
    const uint32_t *indices = item->geometry->indices.items;
    uint16_t *out = batcher->indices.items + batcher->indices.count, placed[TR_MOST_MERGED_VERTICES] = {0};
    add_vertices(batcher, item, cofactors, corners_of(indices, kept), placed);
    for (int first = item->mirrored ? 2 : 0; kept; kept &= kept - 1) {
        const uint32_t *corner = indices + (size_t)__builtin_ctzll(kept) * 3;
        *out++ = placed[corner[first]];
        *out++ = placed[corner[1]];
        *out++ = placed[corner[2 - first]];
    }
    batcher->indices.count = (size_t)(out - batcher->indices.items);
}

static void fill_colors(tr_batcher *batcher, size_t end)
{
    size_t first = batcher->colored;
    batcher->colored = end;
    if (first == end)
        return;
    if (batcher->color_rows == TR_CLASSIC_ROWS) {
        for (size_t i = first; i < end; i++)
            memcpy(batcher->colors.items + i * TR_CLASSIC_ROWS * 4, batcher->last->material->linear,
                   sizeof(float[TR_CLASSIC_ROWS][4]));
        return;
    }
    float colors[TR_PHYSICAL_ROWS][4];
    tr_item_colors(batcher->last, colors);
    for (size_t i = first; i < end; i++)
        memcpy(batcher->colors.items + i * TR_PHYSICAL_ROWS * 4, colors, sizeof colors);
}

static void add_item(tr_batcher *batcher, const tr_item *item, const tr_triangle_block *blocks,
                     tr_triangle_culler *cull, const float viewer[4])
{
    tr_triangle_culling culling = {blocks, item->geometry->indices.count / 3, .rows = item->rows,
                                   .grid = batcher->grid && is_fine(item, batcher->grid) ? batcher->grid : NULL};
    float cofactors[3][3];
    find_cofactors(item, viewer, cofactors, culling.viewer);
    uint64_t kept = cull(&culling);
    if (!kept)
        return;
    if (batcher->vertices.count && item->material != batcher->last->material)
        fill_colors(batcher, batcher->vertices.count);
    batcher->last = item;
    add_triangles(batcher, item, cofactors, kept);
}

static void prepare(tr_batcher *batcher)
{
    TR_RESERVE(batcher->vertices, BATCH_VERTICES + TR_MOST_MERGED_VERTICES);
    TR_RESERVE(batcher->colors, (size_t)(BATCH_VERTICES + TR_MOST_MERGED_VERTICES) * TR_PHYSICAL_ROWS * 4);
    TR_RESERVE(batcher->indices, BATCH_INDICES + TR_MOST_MERGED_TRIANGLES * 3);
    glGenVertexArrays(1, &batcher->vertex_array);
    glGenBuffers(1, &batcher->vertex_buffer);
    glGenBuffers(1, &batcher->color_buffer);
    glGenBuffers(1, &batcher->index_buffer);
    glBindVertexArray(batcher->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batcher->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batcher->index_buffer);
    size_t stride = sizeof(tr_merged_vertex);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, stride, offsetof(tr_merged_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, stride, offsetof(tr_merged_vertex, normal));
}

/* Colours that the whole batch shares are sent once, as those of its only instance. */
static void send_colors(tr_batcher *batcher)
{
    bool shared = !batcher->colored;
    size_t stride = batcher->color_rows * sizeof(float[4]);
    fill_colors(batcher, shared ? 1 : batcher->vertices.count);
    glBindBuffer(GL_ARRAY_BUFFER, batcher->color_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batcher->colored * stride), batcher->colors.items, GL_STREAM_DRAW);
    glDisableVertexAttribArray(TR_IN_FINISH);
    for (GLuint i = 0; i < batcher->color_rows; i++) {
        tr_gpu_attribute(TR_IN_DIFFUSE + i, 4, GL_FLOAT, stride, i * sizeof(float[4]));
        glVertexAttribDivisor(TR_IN_DIFFUSE + i, shared);
    }
}

static size_t send(tr_batcher *batcher)
{
    size_t count = batcher->indices.count;
    if (!count)
        return 0;
    send_colors(batcher);
    glBindBuffer(GL_ARRAY_BUFFER, batcher->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batcher->vertices.count * sizeof(tr_merged_vertex)),
                 batcher->vertices.items, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(uint16_t)), batcher->indices.items,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_SHORT, NULL);
    batcher->vertices.count = batcher->colored = batcher->indices.count = 0;
    return 1;
}

size_t tr_batcher_draw(tr_batcher *batcher, tr_gpu_cache *cache, const tr_sorted_item *items, size_t count,
                       const float viewer[4])
{
    if (!batcher->vertex_array)
        prepare(batcher);
    glBindVertexArray(batcher->vertex_array);
    batcher->color_rows = items->item->physical ? TR_PHYSICAL_ROWS : TR_CLASSIC_ROWS;
    size_t draws = 0;
    tr_triangle_culler *cull = tr_fastest_triangle_culler();
    const tr_triangle_block *blocks = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || items[i].item->geometry != items[i - 1].item->geometry)
            blocks = tr_gpu_blocks(cache, items[i].item->geometry);
        add_item(batcher, items[i].item, blocks, cull, viewer);
        if (batcher->vertices.count >= BATCH_VERTICES || batcher->indices.count >= BATCH_INDICES) {
            draws += send(batcher);
            glFlush();
        }
    }
    return draws + send(batcher);
}

void tr_batcher_free(tr_batcher *batcher)
{
    glDeleteVertexArrays(1, &batcher->vertex_array);
    glDeleteBuffers(1, &batcher->vertex_buffer);
    glDeleteBuffers(1, &batcher->color_buffer);
    glDeleteBuffers(1, &batcher->index_buffer);
    free(batcher->vertices.items);
    free(batcher->colors.items);
    free(batcher->indices.items);
}
