/* How often someone may do something. */
#pragma once

#include "base/vector.h"

/* Fills at a steady rate, up to a brim. Zeroed is full. */
typedef struct {
    double used, time;
} tr_token_bucket;

static inline bool tr_token_bucket_take(tr_token_bucket *allowance, double a_second, double brim, double now)
{
    allowance->used = tr_max(allowance->used - (now - allowance->time) * a_second, 0);
    allowance->time = now;
    if (allowance->used + 1 > brim)
        return false;
    allowance->used++;
    return true;
}
