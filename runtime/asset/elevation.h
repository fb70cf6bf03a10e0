/* A grid of ground heights from a file, shared by reference count. Filled in once, and then never changed. */
#pragma once

#include "base/memory.h"

enum { TR_MAX_GRID_SIDE = 65536, TR_MAX_GRID_SAMPLES = 1 << 27, TR_HEIGHT_STEPS_A_METRE = 1024 };
#define TR_MAX_GRID_HEIGHT 1e6
#define TR_MIN_GRID_SPACING 1e-3
#define TR_MAX_GRID_SPACING 1e6

typedef struct tr_elevation {
    uint32_t columns, rows;      /* at least two of each */
    double spacing_x, spacing_z; /* metres between samples */
    float *heights;              /* metres, from the north-west corner, row by row; voids are filled */
    double lowest, highest;
    uint32_t references;
    double white;    /* from a picture, which has no scale of its own: the height that white was given; else 0 */
    uint64_t digest; /* of its shape, for a cache's key */
    bool is_awaited; /* it only stands in for a host's grid that is on its way */
} tr_elevation;

/* All zeros, with one reference. */
tr_elevation *tr_elevation_create(uint32_t columns, uint32_t rows);

/* Retaining and releasing accept NULL. */
tr_elevation *tr_elevation_retain(tr_elevation *elevation);
void tr_elevation_release(tr_elevation *elevation);

static inline size_t tr_elevation_samples(const tr_elevation *elevation)
{
    return (size_t)elevation->columns * elevation->rows;
}

/* Rounds the heights to whole steps, which cooking keeps exactly, and finds the lowest, the highest and the digest. */
void tr_elevation_finish(tr_elevation *elevation);

/* The height for white in a picture whose spacing is set, unless a script says otherwise. */
double tr_elevation_usual_white(const tr_elevation *elevation);

/* The grid is centred on the origin, with north to -Z. Beyond it, the height is that of its edge. The surface is
 * smooth, passes through every sample, and keeps between the lowest and the highest. */
double tr_elevation_height(const tr_elevation *elevation, double x, double z);
