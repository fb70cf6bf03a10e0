/* A grid of ground heights from a file, shared by reference count. Filled in once, and then never changed. */
#pragma once

#include "base/memory.h"

typedef struct tr_elevation {
    uint32_t columns, rows;
    double spacing_x, spacing_z; /* metres between samples */
    float *heights;              /* metres, from the north-west corner, row by row; voids are filled */
    double lowest, highest;      /* of the file's own samples */
    uint32_t references;
} tr_elevation;

/* All zeros, with one reference. */
tr_elevation *tr_elevation_create(uint32_t columns, uint32_t rows);

/* Both accept NULL. */
tr_elevation *tr_elevation_retain(tr_elevation *elevation);
void tr_elevation_release(tr_elevation *elevation);

/* The grid is centred on the origin, with north to -Z. Beyond it, the height is that of its edge. */
double tr_elevation_height(const tr_elevation *elevation, double x, double z);
