/* Triangle culling, compiled both portably and for AVX2. The loops over lanes have no branches, so that the compiler
 * turns them into vector instructions. */
#include "render/mesh/triangle_culling.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A triangle is tried against a square of this many centres each way, and kept if it reaches further. */
enum { SPAN = 3 };

static const uint32_t LANE_BITS[TR_CULLING_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};

typedef struct {
    float x[TR_CULLING_LANES], y[TR_CULLING_LANES], w[TR_CULLING_LANES];
} projected_points;

tr_triangle_block *tr_triangle_blocks(const tr_geometry *geometry)
{
    size_t count = geometry->indices.count / 3;
    tr_triangle_block *blocks = tr_alloc(count / TR_CULLING_LANES + 1, sizeof *blocks);
    for (size_t i = 0; i < count; i++) {
        tr_triangle_block *block = &blocks[i / TR_CULLING_LANES];
        size_t lane = i % TR_CULLING_LANES;
        const uint32_t *triangle = geometry->indices.items + i * 3;
        tr_vec3 normal = tr_geometry_face_vector(geometry, triangle);
        tr_normalize(&normal);
        float plane[4];
        tr_to_floats(normal, plane);
        plane[3] = (float)-tr_dot(normal, tr_from_floats(geometry->vertices.items[triangle[0]].position));
        for (int k = 0; k < 4; k++)
            block->plane[k][lane] = plane[k];
        for (int k = 0; k < 9; k++)
            block->corners[k / 3][k % 3][lane] = geometry->vertices.items[triangle[k / 3]].position[k % 3];
    }
    return blocks;
}

tr_pixel_grid tr_pixel_grid_for(const float to_clip[16], int width, int height, int subpixel_bits)
{
    tr_pixel_grid grid = {.margin = ldexpf(1, -subpixel_bits) + (float)(width + height) * 2e-6F};
    const float halves[] = {(float)width / 2, (float)height / 2};
    for (size_t column = 0; column < 4; column++) {
        float w = grid.rows[2][column] = to_clip[column * 4 + 3];
        for (size_t row = 0; row < 2; row++)
            grid.rows[row][column] = to_clip[column * 4 + row] * halves[row] + w * (halves[row] - 0.5F);
    }
    grid.scale = halves[1] * (float)tr_length((tr_vec3){to_clip[1], to_clip[5], to_clip[9]});
    return grid;
}

ALWAYS_INLINE float least(float a, float b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE float most(float a, float b)
{
    return a > b ? a : b;
}

ALWAYS_INLINE float along(const float row[4], float x, float y, float z)
{
    return row[0] * x + row[1] * y + row[2] * z + row[3];
}

/* Adding 1.5 * 2^23 leaves a float no bits for a fraction, which rounds it without a call. */
ALWAYS_INLINE float next_integer(float value)
{
    float sum = value + 0.5F + 0x1.8p23F;
    return sum - 0x1.8p23F;
}

ALWAYS_INLINE uint32_t facing(const tr_triangle_block *block, const float viewer[4])
{
    uint32_t bits = 0;
    for (int i = 0; i < TR_CULLING_LANES; i++) {
        float height = block->plane[0][i] * viewer[0] + block->plane[1][i] * viewer[1] +
                       block->plane[2][i] * viewer[2] + block->plane[3][i] * viewer[3];
        bits |= LANE_BITS[i] & -(uint32_t)(height > 0);
    }
    return bits;
}

/* Corners are placed just as the batcher places them, so that both round alike. */
ALWAYS_INLINE void project(const float corner[3][TR_CULLING_LANES], const float rows[3][4], const tr_pixel_grid *grid,
                           projected_points *restrict out)
{
    for (int i = 0; i < TR_CULLING_LANES; i++) {
        float x = along(rows[0], corner[0][i], corner[1][i], corner[2][i]);
        float y = along(rows[1], corner[0][i], corner[1][i], corner[2][i]);
        float z = along(rows[2], corner[0][i], corner[1][i], corner[2][i]);
        out->w[i] = along(grid->rows[2], x, y, z);
        float shrink = 1 / out->w[i];
        out->x[i] = along(grid->rows[0], x, y, z) * shrink;
        out->y[i] = along(grid->rows[1], x, y, z) * shrink;
    }
}

/* Positive on the inner side of an edge that has been moved out by the margin. */
typedef struct {
    float at_first, across, up;
} edge;

ALWAYS_INLINE edge edge_from(float x, float y, float dx, float dy, float winding, float margin)
{
    float slack = margin * (fabsf(dx) + fabsf(dy)) + 1e-5F;
    return (edge){winding * (dy * x - dx * y) + slack, -winding * dy, winding * dx};
}

ALWAYS_INLINE float inside(edge side, int across, int up)
{
    float in_row = up ? side.at_first + side.up * (float)up : side.at_first;
    return across ? in_row + side.across * (float)across : in_row;
}

ALWAYS_INLINE float deepest_centre(edge a, edge b, edge c)
{
    float deepest = -1;
#pragma GCC unroll 9
    for (int i = 0; i < SPAN * SPAN; i++) {
        int across = i % SPAN, up = i / SPAN;
        deepest = most(deepest, least(inside(a, across, up), least(inside(b, across, up), inside(c, across, up))));
    }
    return deepest;
}

ALWAYS_INLINE uint32_t between_centres(const projected_points *a, const projected_points *b, const projected_points *c,
                                       float margin)
{
    uint32_t bits = 0;
    for (int i = 0; i < TR_CULLING_LANES; i++) {
        float left = next_integer(least(a->x[i], least(b->x[i], c->x[i])) - margin);
        float bottom = next_integer(least(a->y[i], least(b->y[i], c->y[i])) - margin);
        float ax = a->x[i] - left, bx = b->x[i] - left, cx = c->x[i] - left;
        float ay = a->y[i] - bottom, by = b->y[i] - bottom, cy = c->y[i] - bottom;
        float right = most(ax, most(bx, cx)) + margin, top = most(ay, most(by, cy)) + margin;
        float winding = copysignf(1, (bx - ax) * (cy - by) - (by - ay) * (cx - bx));
        float deepest = deepest_centre(edge_from(ax, ay, bx - ax, by - ay, winding, margin),
                                       edge_from(bx, by, cx - bx, cy - by, winding, margin),
                                       edge_from(cx, cy, ax - cx, ay - cy, winding, margin));
        uint32_t ahead = least(a->w[i], least(b->w[i], c->w[i])) > 0;
        uint32_t spans_none = least(right, top) < 0, spans_few = most(right, top) < SPAN, covers_none = deepest < 0;
        bits |= LANE_BITS[i] & -(ahead & (spans_none | (spans_few & covers_none)));
    }
    return bits;
}

ALWAYS_INLINE uint64_t cull_triangles(const tr_triangle_culling *culling)
{
    uint64_t kept = 0;
    for (size_t first = 0; first < culling->triangle_count; first += TR_CULLING_LANES) {
        const tr_triangle_block *block = &culling->blocks[first / TR_CULLING_LANES];
        uint32_t bits = facing(block, culling->viewer);
        if (bits && culling->grid) {
            projected_points corners[3];
            for (int k = 0; k < 3; k++)
                project(block->corners[k], culling->rows, culling->grid, &corners[k]);
            bits &= ~between_centres(&corners[0], &corners[1], &corners[2], culling->grid->margin);
        }
        kept |= (uint64_t)bits << first;
    }
    return kept;
}

uint64_t tr_cull_triangles_portably(const tr_triangle_culling *culling)
{
    return cull_triangles(culling);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static uint64_t cull_triangles_with_avx2(const tr_triangle_culling *culling)
{
    return cull_triangles(culling);
}
#endif

tr_triangle_culler *tr_fastest_triangle_culler(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return cull_triangles_with_avx2;
#endif
    return tr_cull_triangles_portably;
}
