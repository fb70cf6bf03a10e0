/* Fills voids by multigrid relaxation. A grid half as fine is filled first. That gives the voids their broad shape, and
 * a few sweeps of averaging join them to their rims, so the work is in proportion to the grid however large its holes.
 */
#include "import/voids.h"

#include "base/vector.h"

enum { SWEEPS = 12, MOST_LEVELS = 32 };

typedef struct {
    uint16_t column, row;
} place;
typedef TR_ARRAY(place) places;
_Static_assert(TR_MAX_GRID_SIDE <= UINT16_MAX + 1, "a place holds any column or row");

static float *sample(const tr_elevation *grid, int column, int row)
{
    column = column < 0 ? 0 : column < (int)grid->columns ? column : (int)grid->columns - 1;
    row = row < 0 ? 0 : row < (int)grid->rows ? row : (int)grid->rows - 1;
    return &grid->heights[(size_t)row * grid->columns + (size_t)column];
}

static places find_voids(const tr_elevation *grid)
{
    places voids = {0};
    const float *height = grid->heights;
    for (uint32_t row = 0; row < grid->rows; row++)
        for (uint32_t column = 0; column < grid->columns; column++)
            if (isnan(*height++))
                TR_PUSH(voids, (place){(uint16_t)column, (uint16_t)row});
    return voids;
}

static float mean_of_four(const tr_elevation *grid, int column, int row)
{
    double sum = 0, count = 0;
    for (int i = 0; i < 4; i++) {
        float height = *sample(grid, column + i % 2, row + i / 2);
        sum += isnan(height) ? 0 : height;
        count += !isnan(height);
    }
    return count > 0 ? (float)(sum / count) : NAN;
}

static tr_elevation *halved(const tr_elevation *grid)
{
    tr_elevation *half = tr_elevation_create((grid->columns + 1) / 2, (grid->rows + 1) / 2);
    float *height = half->heights;
    for (int row = 0; row < (int)half->rows; row++)
        for (int column = 0; column < (int)half->columns; column++)
            *height++ = mean_of_four(grid, column * 2, row * 2);
    return half;
}

static double between(const tr_elevation *half, place at)
{
    int column = at.column / 2, row = at.row / 2;
    int other_column = column + (at.column % 2 ? 1 : -1), other_row = row + (at.row % 2 ? 1 : -1);
    return (9.0 * *sample(half, column, row) + 3.0 * *sample(half, other_column, row) +
            3.0 * *sample(half, column, other_row) + *sample(half, other_column, other_row)) /
           16;
}

static double around(const tr_elevation *grid, place at)
{
    return ((double)*sample(grid, at.column - 1, at.row) + *sample(grid, at.column + 1, at.row) +
            *sample(grid, at.column, at.row - 1) + *sample(grid, at.column, at.row + 1)) /
           4;
}

static void fill_from(tr_elevation *grid, const places *voids, const tr_elevation *half)
{
    TR_EACH (at, *voids)
        *sample(grid, at->column, at->row) = (float)between(half, *at);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        TR_EACH (at, *voids)
            *sample(grid, at->column, at->row) = (float)around(grid, *at);
}

bool tr_fill_voids(tr_elevation *grid)
{
    tr_elevation *levels[MOST_LEVELS] = {grid};
    places voids[MOST_LEVELS] = {find_voids(grid)};
    if (voids[0].count == tr_elevation_samples(grid)) {
        free(voids[0].items);
        return false;
    }
    int top = 0;
    for (; voids[top].count; top++) {
        levels[top + 1] = halved(levels[top]);
        voids[top + 1] = find_voids(levels[top + 1]);
    }
    while (top--) {
        fill_from(levels[top], &voids[top], levels[top + 1]);
        free(voids[top].items);
        tr_elevation_release(levels[top + 1]);
    }
    return true;
}
