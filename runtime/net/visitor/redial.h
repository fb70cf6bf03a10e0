/* When to try a broken connection again: exponential backoff with jitter. Times are real seconds. */
#pragma once

#include "base/vector.h"

/* Zeroed is due at once. Zero it again once the visitor is present. */
typedef struct {
    double pause, due;
} tr_redial;

/* `chance`, from 0 to 1, spreads the tries out, so that a whole class does not come back in the same instant. */
static inline void tr_redial_put_off(tr_redial *redial, double now, double chance)
{
    const double first_pause = 0.25, longest_pause = 4;
    redial->pause = tr_clamp(redial->pause * 1.5, first_pause, longest_pause);
    redial->due = now + redial->pause * (0.5 + chance);
}
