/* The range of an axis, and the round numbers that are marked along it. */
#pragma once

#include "scene/value.h"

/* `from` is less than `to`. A `step` of 0 leaves the ticks to be chosen. */
typedef struct {
    double from, to, step;
} tr_range;

/* The least of 1, 2 and 5 times a power of ten that is at least `least`. */
double tr_round_step(double least);

/* The range itself or, if its ends are too close to have ticks between them, one around it. */
tr_range tr_range_widened(tr_range range);

/* A range with round ends that holds all from `low` to `high`. */
tr_range tr_range_around(double low, double high);
