/* Rate limiting. */
#pragma once

#include "base/vector.h"

/* Gains `rate` tokens a second, up to `capacity`. Zeroed is full. */
typedef struct {
    double used, time;
} tr_token_bucket;

static inline bool tr_token_bucket_take(tr_token_bucket *bucket, double rate, double capacity, double now)
{
    bucket->used = tr_max(bucket->used - (now - bucket->time) * rate, 0);
    bucket->time = now;
    if (bucket->used + 1 > capacity)
        return false;
    bucket->used++;
    return true;
}
