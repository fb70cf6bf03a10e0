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

enum { TR_MAX_TICKS = 100, TR_TICK_TEXT_BYTES = 64 };

/* The ticks of a range are `count` multiples of `step`, from `first` times it. Each is written as its distance from
 * `offset`, in units of ten to the `exponent`, so that labels stay short. */
typedef struct {
    double step, first;
    int count;
    double offset;
    int exponent, decimals;
    int pi_numerator, pi_denominator; /* the step as a fraction of pi, or 0 */
} tr_ticks;

/* At the range's step, or a multiple of it if that would give too many. With no step, there are at least two round
 * ones, which part the range into no more than about that many `intervals`. */
tr_ticks tr_ticks_of(tr_range range, double intervals);

static inline double tr_tick_value(const tr_ticks *ticks, int index)
{
    return (ticks->first + index) * ticks->step;
}

void tr_tick_text(const tr_ticks *ticks, int index, char text[TR_TICK_TEXT_BYTES]);

/* What must be done to the labels to get the values, such as "×10⁻⁹" or "+1000000"; empty if that is nothing. */
void tr_ticks_note(const tr_ticks *ticks, char text[TR_TICK_TEXT_BYTES]);
