/* A grid's heights in the cooked format. Each is told by how it differs from the plane of the three samples to its west
 * and north. A row is cut into runs; a run is a shift, a width, and its differences in that many bits each. */
#pragma once

#include "asset/elevation.h"
#include "base/text.h"

#define TR_GRID_MARK "GRID"

/* The grid must be finished. */
void tr_pack_heights(const tr_elevation *grid, tr_buffer *bytes);

uint64_t tr_least_packed_size(uint32_t columns, uint32_t rows);

/* Fills and finishes a grid that has its size, and moves `at` on. False if the bytes are too few or make no sense. */
bool tr_unpack_heights(tr_elevation *grid, const char **at, const char *end);
