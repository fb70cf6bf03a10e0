/* Compresses height grids by planar prediction and bit packing. */
#include "asset/packed_heights.h"

#include <math.h>
#include <string.h>

enum { RUN = 32, RUN_HEADER = 2 };

/* Steps and their differences are unsigned, so that sums wrap. */
static uint32_t steps_of(float height)
{
    return (uint32_t)(int32_t)(height * TR_HEIGHT_STEPS_A_METRE);
}

static size_t run_length(const tr_elevation *grid, size_t column)
{
    return grid->columns - column < RUN ? grid->columns - column : RUN;
}

static void pack_run(uint32_t *differences, size_t count, tr_buffer *bytes)
{
    uint32_t any = 0, widest = 0;
    for (size_t i = 0; i < count; i++)
        any |= differences[i];
    int shift = any ? __builtin_ctz(any) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t sign = 0 - (differences[i] >> 31);
        widest |= differences[i] = (differences[i] ^ sign) >> shift << 1 | (sign & 1);
    }
    int width = widest ? 32 - __builtin_clz(widest) : 0;
    uint8_t run[RUN_HEADER + RUN * sizeof(uint32_t) + sizeof(uint64_t)] = {(uint8_t)shift, (uint8_t)width};
    uint8_t *out = run + RUN_HEADER;
    uint64_t held = 0;
    int bits = 0;
    for (size_t i = 0; i < count; i++) {
        held |= (uint64_t)differences[i] << bits;
        for (bits += width; bits >= 8; bits -= 8, held >>= 8)
            *out++ = (uint8_t)held;
    }
    *out = (uint8_t)held;
    tr_buffer_append(bytes, run, (size_t)(out - run) + (bits > 0));
}

void tr_pack_heights(const tr_elevation *grid, tr_buffer *bytes)
{
    uint32_t *north = tr_alloc(grid->columns, sizeof *north), *differences = tr_alloc(grid->columns, sizeof *north);
    for (size_t row = 0; row < grid->rows; row++) {
        uint32_t last_rise = 0;
        for (size_t column = 0; column < grid->columns; column++) {
            uint32_t rise = steps_of(grid->heights[row * grid->columns + column]) - north[column];
            differences[column] = rise - last_rise;
            north[column] += last_rise = rise;
        }
        for (size_t column = 0; column < grid->columns; column += RUN)
            pack_run(differences + column, run_length(grid, column), bytes);
    }
    free(differences);
    free(north);
}

uint64_t tr_least_packed_size(uint32_t columns, uint32_t rows)
{
    return ((uint64_t)columns + RUN - 1) / RUN * rows * RUN_HEADER;
}

static bool unpack_run(uint32_t *differences, size_t count, const char **at, const char *end)
{
    if (end - *at < RUN_HEADER)
        return false;
    size_t shift = (uint8_t)(*at)[0], width = (uint8_t)(*at)[1], size = (count * width + 7) / 8;
    *at += RUN_HEADER;
    if (shift > 31 || width > 32 || (size_t)(end - *at) < size)
        return false;
    uint8_t run[RUN * sizeof(uint32_t) + sizeof(uint64_t)] = {0};
    memcpy(run, *at, size);
    *at += size;
    for (size_t i = 0; i < count; i++) {
        uint64_t held;
        memcpy(&held, run + i * width / 8, sizeof held);
        uint32_t code = (uint32_t)(held >> (i * width % 8) & (((uint64_t)1 << width) - 1));
        differences[i] = (code >> 1 ^ (0 - (code & 1))) << shift;
    }
    return true;
}

static bool unpack_row(const tr_elevation *grid, uint32_t *north, float *heights, const char **at, const char *end)
{
    uint32_t rise = 0, differences[RUN];
    bool is_sane = true;
    for (size_t first = 0; first < grid->columns; first += RUN) {
        size_t count = run_length(grid, first);
        if (!unpack_run(differences, count, at, end))
            return false;
        for (size_t i = 0; i < count; i++) {
            north[first + i] += rise += differences[i];
            heights[first + i] = (float)(int32_t)north[first + i] / TR_HEIGHT_STEPS_A_METRE;
            is_sane &= fabsf(heights[first + i]) <= (float)TR_MAX_GRID_HEIGHT;
        }
    }
    return is_sane;
}

bool tr_unpack_heights(tr_elevation *grid, const char **at, const char *end)
{
    uint32_t *north = tr_alloc(grid->columns, sizeof *north);
    bool ok = true;
    for (size_t row = 0; row < grid->rows && ok; row++)
        ok = unpack_row(grid, north, grid->heights + row * grid->columns, at, end);
    free(north);
    if (ok)
        tr_elevation_finish(grid);
    return ok;
}
