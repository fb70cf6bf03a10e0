/* Synchronizes with the host's clock: estimates latency and jitter, and steers the moment shown by slewing it. */
#include "net/replica/timeline.h"

#include <string.h>

enum { MOST_HEARD = 512 };

static const double LEAST_DELAY = TR_TICK_SECONDS + 0.02, MOST_JITTER = 0.3;

/* Seconds a second: how fast old lateness is forgotten, and how far the two clocks may drift. */
static const double FORGETTING = 0.02, DRIFT = 0.005;

/* The clock is steered by running this much slower or faster, unless it is so far out that it jumps. */
static const double SLOWEST = -0.25, FASTEST = 0.5, HOPELESS = 1.5;

/* Frames and ticks do not keep step, so the world's time in a message is rough by this much. */
static const double ROUGHNESS = 0.04;

static void forget(tr_timeline *timeline, size_t count)
{
    timeline->heard.count -= count;
    memmove(timeline->heard.items, timeline->heard.items + count, timeline->heard.count * sizeof(tr_moment));
}

void tr_timeline_hear(tr_timeline *timeline, tr_moment stamp, double now)
{
    double transit = now - stamp.real;
    if (!timeline->heard.count) {
        *timeline = (tr_timeline){{stamp.real - LEAST_DELAY, stamp.world}, .least_transit = transit, .now = now};
        TR_PUSH(timeline->heard, stamp);
        return;
    }
    tr_moment last = tr_timeline_latest(timeline);
    double gap = stamp.real - last.real, beyond_jitter = tr_max(transit - timeline->least_transit - MOST_JITTER, 0);
    timeline->least_transit = tr_min(timeline->least_transit + gap * DRIFT + beyond_jitter * FORGETTING, transit);
    double lateness = transit - timeline->least_transit + tr_max(gap - TR_TICK_SECONDS, 0);
    timeline->jitter = tr_max(timeline->jitter - gap * FORGETTING, tr_min(lateness, MOST_JITTER));
    timeline->is_running = stamp.world > last.world && fabs(stamp.world - last.world - gap) < ROUGHNESS;
    if (timeline->heard.count == MOST_HEARD)
        forget(timeline, 1);
    TR_PUSH(timeline->heard, stamp);
}

static void advance_real(tr_timeline *timeline, double seconds)
{
    double latest = tr_timeline_latest(timeline).real, *shown = &timeline->shown.real;
    double wanted = timeline->now - timeline->least_transit - timeline->jitter - LEAST_DELAY;
    double step =
        seconds + tr_clamp((wanted - *shown - seconds) * tr_min(2 * seconds, 1), SLOWEST * seconds, FASTEST * seconds);
    /* Through a gap it slows to a halt. */
    if (*shown > latest)
        step = seconds * (1 - pow((*shown - latest) / TR_LONGEST_GUESS, 2));
    *shown = tr_min(*shown + step, latest + TR_LONGEST_GUESS);
    if (tr_min(wanted, latest) - *shown > HOPELESS)
        *shown = tr_min(wanted, latest);
}

static double world_time_at(const tr_timeline *timeline, double real)
{
    const tr_moment *from = timeline->heard.items, *to = from + 1;
    if (real <= from->real)
        return from->world;
    if (timeline->heard.count == 1)
        return from->world + (timeline->is_running ? real - from->real : 0);
    return from->world + (to->world - from->world) * (real - from->real) / (to->real - from->real);
}

static void advance_world(tr_timeline *timeline, double step)
{
    size_t passed = 0;
    while (passed + 1 < timeline->heard.count && timeline->heard.items[passed + 1].real <= timeline->shown.real)
        passed++;
    forget(timeline, passed);
    double wanted = world_time_at(timeline, timeline->shown.real), time = timeline->shown.world + step;
    time = tr_clamp(time + (wanted - time) * tr_min(2 * step, 1), wanted - ROUGHNESS, wanted + ROUGHNESS);
    /* It goes back only if it has guessed its way past a clock that stands still. */
    double last = tr_timeline_latest(timeline).world + (timeline->is_running ? TR_LONGEST_GUESS : 0);
    timeline->shown.world = tr_min(tr_max(time, timeline->shown.world), last);
}

double tr_timeline_advance(tr_timeline *timeline, double now)
{
    if (!timeline->heard.count || now <= timeline->now)
        return 0;
    double seconds = now - timeline->now, before = timeline->shown.real;
    timeline->now = now;
    advance_real(timeline, seconds);
    advance_world(timeline, timeline->shown.real - before);
    return seconds;
}

void tr_timeline_clear(tr_timeline *timeline)
{
    free(timeline->heard.items);
    *timeline = (tr_timeline){0};
}
