#include "asset/elevation.h"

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

double tr_elevation_height(const tr_elevation *elevation, double x, double z)
{
    double last_column = elevation->columns - 1, last_row = elevation->rows - 1;
    double column = tr_clamp(x / elevation->spacing_x + last_column / 2, 0, last_column);
    double row = tr_clamp(z / elevation->spacing_z + last_row / 2, 0, last_row);
    const float *north = elevation->heights + (size_t)row * elevation->columns + (size_t)column;
    const float *south = north + (row < last_row ? elevation->columns : 0);
    double across = column - floor(column), down = row - floor(row);
    size_t east = column < last_column;
    return (north[0] * (1 - across) + north[east] * across) * (1 - down) +
           (south[0] * (1 - across) + south[east] * across) * down;
}
