/* Places are measured in breadths here, and heights in reliefs. */
#include "land/terrain.h"

#include "base/memory.h"
#include "base/vector.h"
#include "land/noise.h"

/* Keeps every lattice coordinate within an integer's range. */
static const double FARTHEST = 1e12;

enum { BATCH = 16 };

typedef struct {
    double x, z;
} place;

/* A height, and how it rises along each axis. */
typedef struct {
    double height, x, z;
} height_and_slope;

/* The square of a lattice that holds a place: a key for each corner, how far in the place is, and the same, eased. */
typedef struct {
    uint64_t north_west, north_east, south_west, south_east;
    double u, v, east, south;
} square;

static inline int64_t floor_to_integer(double number)
{
    int64_t whole = (int64_t)number;
    return whole - (number < (double)whole);
}

static inline double ramp(double from, double to, double value)
{
    return tr_smooth(tr_clamp((value - from) * (1 / (to - from)), 0, 1));
}

/* Only its upper bits are well mixed. */
static inline uint64_t scrambled(uint64_t key)
{
    return (key ^ key >> 32) * 0xd6e8feb86659fd93U;
}

static inline __attribute__((always_inline)) square square_at(uint64_t seed, place at)
{
    const uint64_t across = 0x9e3779b97f4a7c15U, down = 0xc2b2ae3d27d4eb4fU;
    int64_t column = floor_to_integer(at.x), row = floor_to_integer(at.z);
    uint64_t key = seed * 0x165667b19e3779f9U + (uint64_t)column * across + (uint64_t)row * down;
    double u = at.x - (double)column, v = at.z - (double)row;
    return (square){scrambled(key),
                    scrambled(key + across),
                    scrambled(key + down),
                    scrambled(key + across + down),
                    u,
                    v,
                    tr_smooth(u),
                    tr_smooth(v)};
}

static inline double blended(const square *s, double north_west, double north_east, double south_west,
                             double south_east)
{
    double north = north_west + (north_east - north_west) * s->east;
    return north + (south_west + (south_east - south_west) * s->east - north) * s->south;
}

static const place BEARINGS[16] = {{1.47, 0.29},   {1.25, 0.83},   {0.83, 1.25},   {0.29, 1.47},
                                   {-0.29, 1.47},  {-0.83, 1.25},  {-1.25, 0.83},  {-1.47, 0.29},
                                   {-1.47, -0.29}, {-1.25, -0.83}, {-0.83, -1.25}, {-0.29, -1.47},
                                   {0.29, -1.47},  {0.83, -1.25},  {1.25, -0.83},  {1.47, -0.29}};

/* Gradient noise, from about -1 to 1, with `frequency` bumps to a breadth. */
static inline __attribute__((always_inline)) height_and_slope swell(uint64_t seed, place at, double frequency)
{
    square s = square_at(seed, (place){at.x * frequency + 0.37, at.z * frequency + 0.71});
    /* Slopes bend the land, so they must have no creases themselves. */
    double bend_u = s.u * (1 - s.u), bend_v = s.v * (1 - s.v);
    s.east = s.u * s.u * s.u * (10 + s.u * (6 * s.u - 15));
    s.south = s.v * s.v * s.v * (10 + s.v * (6 * s.v - 15));
    place a = BEARINGS[s.north_west >> 60], b = BEARINGS[s.north_east >> 60];
    place c = BEARINGS[s.south_west >> 60], d = BEARINGS[s.south_east >> 60];
    double ha = a.x * s.u + a.z * s.v, hb = b.x * (s.u - 1) + b.z * s.v;
    double hc = c.x * s.u + c.z * (s.v - 1), hd = d.x * (s.u - 1) + d.z * (s.v - 1), twist = ha - hb - hc + hd;
    return (height_and_slope){
        blended(&s, ha, hb, hc, hd),
        frequency * (blended(&s, a.x, b.x, c.x, d.x) + 30 * bend_u * bend_u * (hb - ha + twist * s.south)),
        frequency * (blended(&s, a.z, b.z, c.z, d.z) + 30 * bend_v * bend_v * (hc - ha + twist * s.east))};
}

/* A cheaper noise, with no slope. */
static inline __attribute__((always_inline)) double bump(uint64_t seed, place at, double frequency)
{
    square s = square_at(seed, (place){at.x * frequency + 0.37, at.z * frequency + 0.71});
    return 0x1p-63 * blended(&s, (double)(int64_t)s.north_west, (double)(int64_t)s.north_east,
                             (double)(int64_t)s.south_west, (double)(int64_t)s.south_east);
}

/* So that no two octaves' lattices line up. */
static inline place turned(place at)
{
    return (place){0.8 * at.x - 0.6 * at.z, 0.6 * at.x + 0.8 * at.z};
}

/* From -0.5 to 0.5: where a place lies between two furrows, in a set that starts at random at that corner. */
static inline double furrow_phase(uint64_t corner, double distance)
{
    double phase = distance + 4 + (double)(int64_t)(corner >> 48) * 0x1p-16;
    return phase - (double)(int64_t)phase - 0.5;
}

static inline double furrow_side(double phase)
{
    return phase * (4 * phase * phase - 1);
}

/* Cuts furrows that run down the slope. Their own sides tilt it, so that finer ones branch from them. */
static inline void carve(uint64_t seed, place at, double frequency, double depth, height_and_slope *ground)
{
    if (depth == 0)
        return;
    double steepness = ground->x * ground->x + ground->z * ground->z, inverse = 1 / sqrt(steepness + 0.12);
    place across = {ground->z * inverse, -ground->x * inverse};
    square s = square_at(seed, (place){at.x * frequency, at.z * frequency});
    double distance = across.x * s.u + across.z * s.v;
    double a = furrow_phase(s.north_west, distance), b = furrow_phase(s.north_east, distance - across.x);
    double c = furrow_phase(s.south_west, distance - across.z);
    double d = furrow_phase(s.south_east, distance - across.x - across.z);
    depth *= steepness * inverse * inverse;
    ground->height += depth / frequency * (0.25 - blended(&s, fabs(a), fabs(b), fabs(c), fabs(d)));
    double side = 4 * depth * blended(&s, furrow_side(a), furrow_side(b), furrow_side(c), furrow_side(d));
    ground->x += side * across.x;
    ground->z += side * across.z;
}

/* 1 along the lines where the noise is zero. The slope is that of a rounder crest, so that furrows turn slowly. */
static inline height_and_slope ridge(height_and_slope noise)
{
    double square_height = noise.height * noise.height, lean = -noise.height / sqrt(square_height + 0.02);
    return (height_and_slope){1.02 - sqrt(square_height + 0.0004), lean * noise.x, lean * noise.z};
}

/* Their bare form. `range` is from 0, at their foot, to 1 in their heart. */
static height_and_slope mountains(uint64_t seed, place at, height_and_slope range)
{
    height_and_slope crest = ridge(swell(seed + 1, at, 1.05)), spur = ridge(swell(seed + 2, at, 2.6));
    double bulk = crest.height * crest.height, share = 0.55 + 0.45 * spur.height, form = 0.05 + 1.1 * bulk * share;
    double by_crest = 2.2 * crest.height * share * range.height, by_spur = 0.5 * bulk * range.height;
    return (height_and_slope){range.height * form, range.x * form + by_crest * crest.x + by_spur * spur.x,
                              range.z * form + by_crest * crest.z + by_spur * spur.z};
}

/* Every seed's origin is on a gentle shore, with a lake to the north and mountains beyond it. */
static double origin_weight(place at, double reach)
{
    return 1 - ramp(0, reach * reach, at.x * at.x + at.z * at.z);
}

/* Below 0 in the basins, and high where there are mountains. */
static height_and_slope upland(uint64_t seed, place at, place warped)
{
    height_and_slope broad = swell(seed + 7, warped, 0.37), lesser = swell(seed + 8, warped, 0.93);
    double wild = 0.3 + 0.75 * broad.height + 0.4 * lesser.height;
    place lake = {at.x, at.z + 0.2};
    double spread = 0.6 * lake.x * lake.x + lake.z * lake.z, home = ramp(3, 0.8, spread);
    double rim = 0.3 + spread, basin = 1.1 - 0.4 / rim, climb = 0.8 / (rim * rim);
    double hold = 0.35 + 0.45 * ramp(0.1, -0.6, lake.z);
    double share = 1 - home * (hold + (1 - hold) * ramp(0.45, 0.04, spread));
    return (height_and_slope){basin + (wild - basin) * share,
                              share * (0.75 * broad.x + 0.4 * lesser.x) + (1 - share) * climb * 0.6 * lake.x,
                              share * (0.75 * broad.z + 0.4 * lesser.z) + (1 - share) * climb * lake.z};
}

static double hills(uint64_t seed, place at)
{
    place other = turned(at);
    return 0.05 * swell(seed + 9, other, 3.1).height + 0.03 * bump(seed + 10, at, 9.3) +
           0.011 * bump(seed + 11, turned(other), 23.9);
}

static double roughness(uint64_t seed, place at, double rockiness)
{
    place other = turned(at);
    return 0.003 * bump(seed + 12, other, 61) +
           (1 + 4 * rockiness) * (0.0008 * bump(seed + 13, turned(other), 173) + 0.0002 * bump(seed + 14, at, 523));
}

/* A sample of natural land, as it is worked out. */
typedef struct {
    place at, warped;
    height_and_slope upland, rock;
    double depth; /* of its furrows */
} sample;

static void warp(uint64_t seed, sample *s)
{
    height_and_slope bend = swell(seed, s->at, 1.3);
    s->warped = (place){s->at.x + 0.03 * bend.z + 0.1 * bend.height, s->at.z - 0.03 * bend.x};
}

static void raise_rock(uint64_t seed, sample *s)
{
    double share = tr_clamp((s->upland.height - 0.16) * 1.8, 0, 1), rise = 6 * share * (1 - share) * 1.8;
    height_and_slope range = {tr_smooth(share), rise * s->upland.x, rise * s->upland.z};
    s->rock = share > 0 ? mountains(seed, s->warped, range) : (height_and_slope){0};
    s->depth = 0.25 * range.height + 1.5 * s->rock.height;
}

static double finished(uint64_t seed, const sample *s)
{
    double low = 0.13 * s->upland.height + hills(seed, s->warped) * (1 - 0.5 * origin_weight(s->at, 0.3));
    low += (0.008 + 0.3 * s->at.z - low) * origin_weight(s->at, 0.11);
    return low + s->rock.height + roughness(seed, s->at, s->rock.height);
}

/* Each stage waits on the one before, so a processor is kept busy by taking all the samples through one at a time. */
static void grow_natural(uint64_t seed, const place *places, int count, double *heights)
{
    static const struct {
        double frequency, depth;
    } furrows[] = {{5.3, 1.2}, {12.1, 1.2}, {27.7, 1}};
    sample samples[BATCH], *end = samples + count;
    for (int i = 0; i < count; i++) {
        samples[i].at = places[i];
        warp(seed, &samples[i]);
    }
    for (sample *s = samples; s < end; s++)
        s->upland = upland(seed, s->at, s->warped);
    for (sample *s = samples; s < end; s++)
        raise_rock(seed, s);
    for (size_t i = 0; i < TR_COUNT(furrows); i++)
        for (sample *s = samples; s < end; s++)
            carve(seed + 3 + i, s->warped, furrows[i].frequency, furrows[i].depth * s->depth, &s->rock);
    for (sample *s = samples; s < end; s++)
        carve(seed + 6, s->warped, 67.3, 1.2 * tr_max(s->rock.height - 0.15, 0), &s->rock);
    for (int i = 0; i < count; i++)
        heights[i] = finished(seed, &samples[i]);
}

enum { TILE_SAMPLES = 16 };

/* Each quarter keeps its outer corner, and takes one height, from between the lowest and highest, for its other three.
 */
static double tile_sample(uint64_t tile, const double tile_corners[4], unsigned column, unsigned row)
{
    double corners[4] = {tile_corners[0], tile_corners[1], tile_corners[2], tile_corners[3]};
    for (unsigned half = TILE_SAMPLES / 2; half > 1; half /= 2) {
        double lowest = tr_min(tr_min(corners[0], corners[1]), tr_min(corners[2], corners[3]));
        double highest = tr_max(tr_max(corners[0], corners[1]), tr_max(corners[2], corners[3]));
        double inner = lowest + (highest - lowest) * tr_hash_to_unit(tile);
        unsigned quarter = (column & half ? 1U : 0U) + (row & half ? 2U : 0U);
        for (unsigned i = 0; i < 4; i++)
            corners[i] = i == quarter ? corners[i] : inner;
        tile = tr_hash_number(tile + quarter + 1);
    }
    return corners[column % 2 + row % 2 * 2];
}

/* From -1 to 1 in the middle of a tile, and 0 at its edge. */
static double weighted_tile(uint64_t seed, place at)
{
    int64_t west = floor_to_integer(at.x), north = floor_to_integer(at.z);
    uint64_t tile = tr_hash_place(seed, west, north), state = tile;
    double corners[4], u = at.x - (double)west, v = at.z - (double)north;
    for (int i = 0; i < 4; i++)
        corners[i] = 2 * tr_next_random(&state) - 1;
    double across = u * (TILE_SAMPLES - 1), down = v * (TILE_SAMPLES - 1);
    unsigned column = (unsigned)tr_min(across, TILE_SAMPLES - 2), row = (unsigned)tr_min(down, TILE_SAMPLES - 2);
    square cell = {.east = across - column, .south = down - row};
    return 16 * u * (1 - u) * v * (1 - v) *
           blended(&cell, tile_sample(tile, corners, column, row), tile_sample(tile, corners, column + 1, row),
                   tile_sample(tile, corners, column, row + 1), tile_sample(tile, corners, column + 1, row + 1));
}

static double classic_height(uint64_t seed, place at)
{
    return 0.25 + 0.75 * (weighted_tile(seed, at) + weighted_tile(~seed, (place){at.x + 0.5, at.z + 0.5}));
}

static double in_breadths(const tr_terrain *terrain, double metres)
{
    double breadths = metres / terrain->breadth;
    return fabs(breadths) < FARTHEST ? breadths : FARTHEST;
}

void tr_terrain_heights(const tr_terrain *terrain, const double *x, double z, int count, double *heights)
{
    uint64_t seed = tr_hash_number((uint64_t)terrain->seed + 0x9e3779b97f4a7c15U);
    double south = in_breadths(terrain, z);
    for (int first = 0; first < count; first += BATCH) {
        int size = count - first < BATCH ? count - first : BATCH;
        place places[BATCH];
        for (int i = 0; i < size; i++)
            places[i] = (place){in_breadths(terrain, x[first + i]), south};
        if (terrain->style == TR_NATURAL_TERRAIN)
            grow_natural(seed, places, size, heights + first);
        else
            for (int i = 0; i < size; i++)
                heights[first + i] = classic_height(seed, places[i]);
    }
    for (int i = 0; i < count; i++)
        heights[i] *= terrain->relief;
}

double tr_terrain_height(const tr_terrain *terrain, double x, double z)
{
    double height;
    tr_terrain_heights(terrain, &x, z, 1, &height);
    return height;
}
