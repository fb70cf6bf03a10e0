/* What the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/table.h"

/* Seeded, so that a failure can be repeated. */
static inline double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (double)(tr_hash_number(++*seed) >> 11) / 0x1p53;
}

static inline size_t random_below(uint64_t *seed, size_t count)
{
    return (size_t)(tr_hash_number(++*seed) % count);
}
