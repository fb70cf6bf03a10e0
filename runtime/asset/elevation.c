/* Height grids: rounding, digests, and Catmull-Rom interpolation. */
#include "asset/elevation.h"

#include "base/table.h"
#include "base/vector.h"

tr_elevation *tr_elevation_create(uint32_t columns, uint32_t rows)
{
    tr_elevation *elevation = TR_NEW(tr_elevation);
    *elevation = (tr_elevation){columns, rows, 1, 1, tr_alloc((size_t)columns * rows, sizeof(float)), .references = 1};
    return elevation;
}

tr_elevation *tr_elevation_retain(tr_elevation *elevation)
{
    if (elevation)
        elevation->references++;
    return elevation;
}

void tr_elevation_release(tr_elevation *elevation)
{
    if (!elevation || --elevation->references)
        return;
    free(elevation->heights);
    free(elevation);
}

void tr_elevation_finish(tr_elevation *elevation)
{
    const double size[] = {elevation->columns, elevation->rows, elevation->spacing_x, elevation->spacing_z};
    uint64_t digest = tr_hash_bytes(size, sizeof size);
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0, count = tr_elevation_samples(elevation); i < count; i++) {
        double steps = (double)elevation->heights[i] * TR_HEIGHT_STEPS_A_METRE;
        int32_t whole = (int32_t)(steps + (steps < 0 ? -0.5 : 0.5));
        float height = (float)whole / TR_HEIGHT_STEPS_A_METRE;
        digest = (digest ^ (uint32_t)whole) * 0x100000001b3U;
        elevation->heights[i] = height;
        lowest = height < lowest ? height : lowest;
        highest = height > highest ? height : highest;
    }
    elevation->digest = digest;
    elevation->lowest = lowest;
    elevation->highest = highest;
}

double tr_elevation_usual_white(const tr_elevation *elevation)
{
    double side = tr_max((elevation->columns - 1) * elevation->spacing_x, (elevation->rows - 1) * elevation->spacing_z);
    return tr_min(side / 8, TR_MAX_GRID_HEIGHT);
}

/* Four samples in a line, and their Catmull-Rom weights. */
typedef struct {
    size_t at[4];
    double weight[4];
} taps;

static inline taps taps_at(double offset, uint32_t count)
{
    double last = count - 1, place = offset + last / 2;
    place = place > 0 ? (place < last ? place : last) : 0;
    uint32_t cell = place < last ? (uint32_t)place : count - 2;
    double t = place - cell, u = 1 - t, before = -0.5 * t * u * u, after = -0.5 * t * t * u;
    /* A sample past the edge would carry straight on, and so bend nothing. */
    bool is_first = cell == 0, is_last = cell == count - 2;
    before = is_first ? 0 : before;
    after = is_last ? 0 : after;
    return (taps){{cell - !is_first, cell, cell + 1, cell + 1 + !is_last},
                  {before, u - 2 * before + after, t + before - 2 * after, after}};
}

static inline double along(const float *row, const taps *across)
{
    return (row[across->at[0]] * across->weight[0] + row[across->at[1]] * across->weight[1]) +
           (row[across->at[2]] * across->weight[2] + row[across->at[3]] * across->weight[3]);
}

double tr_elevation_height(const tr_elevation *elevation, double x, double z)
{
    taps across = taps_at(x / elevation->spacing_x, elevation->columns);
    taps down = taps_at(z / elevation->spacing_z, elevation->rows);
    double height = 0;
    for (int i = 0; i < 4; i++)
        height += along(elevation->heights + down.at[i] * elevation->columns, &across) * down.weight[i];
    return height < elevation->lowest ? elevation->lowest : height > elevation->highest ? elevation->highest : height;
}
