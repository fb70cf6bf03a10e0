/* Random numbers for a seed and a place. They use only integers and + - * / floor, so that every machine, compiler and
 * browser grows the same hills and trees. */
#pragma once

#include "base/table.h"

#include <math.h>

static inline uint64_t tr_hash_place(uint64_t seed, int64_t x, int64_t z)
{
    return tr_hash_number(seed + (uint64_t)x * 0x9e3779b97f4a7c15U + (uint64_t)z * 0xc2b2ae3d27d4eb4fU);
}

/* From 0 up to 1. */
static inline double tr_hash_to_unit(uint64_t hash)
{
    return (double)(int64_t)(hash >> 11) * 0x1p-53;
}

/* SplitMix64: the next number of a sequence, from 0 up to 1. */
static inline double tr_next_random(uint64_t *state)
{
    return tr_hash_to_unit(tr_hash_number(*state += 0x9e3779b97f4a7c15U));
}

/* Value noise: smooth, from -1 to 1, with about one bump to a unit. */
static inline double tr_noise(uint64_t seed, double x, double z)
{
    double west = floor(x), north = floor(z), u = x - west, v = z - north;
    int64_t i = (int64_t)west, j = (int64_t)north;
    double a = tr_hash_to_unit(tr_hash_place(seed, i, j)), b = tr_hash_to_unit(tr_hash_place(seed, i + 1, j));
    double c = tr_hash_to_unit(tr_hash_place(seed, i, j + 1)), d = tr_hash_to_unit(tr_hash_place(seed, i + 1, j + 1));
    u = u * u * (3 - 2 * u);
    v = v * v * (3 - 2 * v);
    return 2 * (a + (b - a) * u + (c - a) * v + (a - b - c + d) * u * v) - 1;
}
