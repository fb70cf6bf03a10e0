/* When a motion runs, and how far it has got. */
#pragma once

#include "animation/ease.h"
#include "scene/world.h"

typedef struct {
    double start, seconds;
    double plays; /* may be INFINITY */
    tr_ease ease;
    bool pingpong; /* each play is there and back, and so twice as long */
} tr_timing;

typedef struct {
    double laps;  /* plays that are over and did not come back */
    double share; /* of the present one, eased */
} tr_timing_phase;

static inline double tr_timing_end(const tr_timing *timing)
{
    return timing->start + timing->seconds * timing->plays * (1 + timing->pingpong);
}

static inline bool tr_timing_is_over(const tr_timing *timing, double time)
{
    return time >= tr_timing_end(timing) - TR_INSTANT;
}

static inline tr_timing_phase tr_timing_progress(const tr_timing *timing, double time)
{
    if (tr_timing_is_over(timing, time))
        return timing->pingpong ? (tr_timing_phase){0, 0} : (tr_timing_phase){timing->plays - 1, 1};
    double passes = tr_max(time - timing->start, 0) / timing->seconds, completed = passes < 1 ? 0 : floor(passes);
    bool returning = timing->pingpong && fmod(completed, 2) == 1;
    return (tr_timing_phase){timing->pingpong ? 0 : completed,
                             tr_ease_apply(timing->ease, returning ? 1 - (passes - completed) : passes - completed)};
}

/* Tells a waiting run that a motion or a score is over. */
typedef struct {
    uint64_t ticket;
    double time;
    bool early; /* it was stopped, taken over or deleted */
} tr_ending;

typedef TR_ARRAY(tr_ending) tr_endings;
