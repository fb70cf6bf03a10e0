#include "render/mesh/batching.h"

#include "render/gpu/program.h"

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
static void add_vertices(tr_merger *merger, const tr_item *item, float cofactors[3][3], uint64_t used, uint16_t *placed)
{
    column moving[4], turning[3];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        moving[k] = (column){item->rows[0][k], item->rows[1][k], item->rows[2][k], 0};
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        turning[k] = (column){cofactors[0][k], cofactors[1][k], cofactors[2][k], 0};
    const tr_vertex *from = item->geometry->vertices.items;
    char *to = (char *)(merger->vertices.items + merger->vertices.count);
    size_t count = merger->vertices.count;
    for (; used; used &= used - 1, to += sizeof(tr_merged_vertex)) {
        int index = __builtin_ctzll(used);
        column position = combine(moving, from[index].position) + moving[3];
        column normal = combine(turning, from[index].normal);
        memcpy(to + offsetof(tr_merged_vertex, position), &position, sizeof position);
        memcpy(to + offsetof(tr_merged_vertex, normal), &normal, sizeof normal);
        placed[index] = (uint16_t)count++;
    }
    merger->vertices.count = count;
}

static void add_triangles(tr_merger *merger, const tr_item *item, float cofactors[3][3], uint64_t kept)
{
    const uint32_t *indices = item->geometry->indices.items;
    uint16_t *out = merger->indices.items + merger->indices.count, placed[TR_MOST_MERGED_VERTICES] = {0};
    add_vertices(merger, item, cofactors, corners_of(indices, kept), placed);
    for (int first = item->mirrored ? 2 : 0; kept; kept &= kept - 1) {
        const uint32_t *corner = indices + (size_t)__builtin_ctzll(kept) * 3;
        *out++ = placed[corner[first]];
        *out++ = placed[corner[1]];
        *out++ = placed[corner[2 - first]];
    }
    merger->indices.count = (size_t)(out - merger->indices.items);
}

static void fill_looks(tr_merger *merger, size_t end)
{
    for (size_t i = merger->looks.count; i < end; i++)
        memcpy(&merger->looks.items[i], merger->material->linear, sizeof(tr_merged_look));
    merger->looks.count = end;
}

static void add_item(tr_merger *merger, const tr_item *item, const tr_triangle_block *blocks, tr_triangle_culler *sieve,
                     const float viewer[4])
{
    tr_triangle_culling sifting = {blocks, item->geometry->indices.count / 3, .rows = item->rows,
                                   .grid = merger->grid && is_fine(item, merger->grid) ? merger->grid : NULL};
    float cofactors[3][3];
    find_cofactors(item, viewer, cofactors, sifting.viewer);
    uint64_t kept = sieve(&sifting);
    if (!kept)
        return;
    if (item->material != merger->material)
        fill_looks(merger, merger->vertices.count);
    merger->material = item->material;
    add_triangles(merger, item, cofactors, kept);
}

static void prepare(tr_merger *merger)
{
    TR_RESERVE(merger->vertices, BATCH_VERTICES + TR_MOST_MERGED_VERTICES);
    TR_RESERVE(merger->looks, BATCH_VERTICES + TR_MOST_MERGED_VERTICES);
    TR_RESERVE(merger->indices, BATCH_INDICES + TR_MOST_MERGED_TRIANGLES * 3);
    glGenVertexArrays(1, &merger->vertex_array);
    glGenBuffers(1, &merger->vertex_buffer);
    glGenBuffers(1, &merger->look_buffer);
    glGenBuffers(1, &merger->index_buffer);
    glBindVertexArray(merger->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, merger->vertex_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, merger->index_buffer);
    size_t stride = sizeof(tr_merged_vertex);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, stride, offsetof(tr_merged_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, stride, offsetof(tr_merged_vertex, normal));
    glBindBuffer(GL_ARRAY_BUFFER, merger->look_buffer);
    for (GLuint i = 0; i < 3; i++)
        tr_gpu_attribute(TR_IN_DIFFUSE + i, 4, GL_FLOAT, sizeof(tr_merged_look), i * sizeof(float[4]));
}

/* A look that the whole batch shares is sent once, as that of its only instance. */
static void send_looks(tr_merger *merger)
{
    bool shared = !merger->looks.count;
    fill_looks(merger, shared ? 1 : merger->vertices.count);
    glBindBuffer(GL_ARRAY_BUFFER, merger->look_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(merger->looks.count * sizeof(tr_merged_look)), merger->looks.items,
                 GL_STREAM_DRAW);
    for (GLuint i = 0; i < 3; i++)
        glVertexAttribDivisor(TR_IN_DIFFUSE + i, shared);
}

static size_t send(tr_merger *merger)
{
    size_t count = merger->indices.count;
    if (!count)
        return 0;
    send_looks(merger);
    glBindBuffer(GL_ARRAY_BUFFER, merger->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(merger->vertices.count * sizeof(tr_merged_vertex)),
                 merger->vertices.items, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(uint16_t)), merger->indices.items,
                 GL_STREAM_DRAW);
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_SHORT, NULL);
    merger->vertices.count = merger->looks.count = merger->indices.count = 0;
    return 1;
}

size_t tr_merger_draw(tr_merger *merger, tr_gpu_cache *cache, const tr_sorted_item *items, size_t count,
                      const float viewer[4])
{
    if (!merger->vertex_array)
        prepare(merger);
    glBindVertexArray(merger->vertex_array);
    size_t draws = 0;
    tr_triangle_culler *sieve = tr_fastest_triangle_culler();
    const tr_triangle_block *blocks = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || items[i].item->geometry != items[i - 1].item->geometry)
            blocks = tr_gpu_blocks(cache, items[i].item->geometry);
        add_item(merger, items[i].item, blocks, sieve, viewer);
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
    glDeleteBuffers(1, &merger->look_buffer);
    glDeleteBuffers(1, &merger->index_buffer);
    free(merger->vertices.items);
    free(merger->looks.items);
    free(merger->indices.items);
}
