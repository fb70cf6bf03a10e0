/* Back-face and sub-pixel culling on the CPU, eight triangles at a time. Software OpenGL pays for each triangle that it
 * is sent, and most of a distant mesh's fall between the centres of pixels. */
#pragma once

#include "asset/geometry.h"

enum { TR_CULLING_LANES = 8 };

/* The last index is the triangle. A point is in front of it where dot(xyz, point) + w > 0. */
typedef struct {
    float plane[4][TR_CULLING_LANES];
    float corners[3][3][TR_CULLING_LANES];
} tr_triangle_block;

/* Where pixels' centres are, in a picture with one sample in each. */
typedef struct {
    float rows[3][4]; /* to x times w, y times w, and w; centres are at whole x and y */
    float margin;     /* more than the driver's rounding can move a corner */
    float scale;      /* pixels in one unit, where w is 1 */
} tr_pixel_grid;

typedef struct {
    const tr_triangle_block *blocks;
    size_t triangle_count;     /* at most 64 */
    float viewer[4];           /* in the geometry's frame */
    const float (*rows)[4];    /* from that frame to the grid's */
    const tr_pixel_grid *grid; /* or NULL, to keep all that face the viewer */
} tr_triangle_culling;

/* Returns a bit for each triangle kept. */
typedef uint64_t tr_triangle_culler(const tr_triangle_culling *culling);

/* The portable culler and the fastest one give the same answers. */
uint64_t tr_cull_triangles_portably(const tr_triangle_culling *culling);
tr_triangle_culler *tr_fastest_triangle_culler(void);

/* The caller frees them. */
tr_triangle_block *tr_triangle_blocks(const tr_geometry *geometry);

tr_pixel_grid tr_pixel_grid_for(const float to_clip[16], int width, int height, int subpixel_bits);
