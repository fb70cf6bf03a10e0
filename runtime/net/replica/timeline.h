/* Which of the host's moments a replica shows: far enough in the past that the next message has usually come. */
#pragma once

#include "net/protocol/state.h"

/* How far past the last message things go on moving. */
#define TR_LONGEST_GUESS 0.25

/* Zeroed has heard nothing. */
typedef struct {
    tr_moment shown;
    TR_ARRAY(tr_moment) heard;    /* from the last before the one shown */
    double least_transit, jitter; /* the least by which arrival has trailed a stamp, and how much more it has lately */
    double now;
    bool is_running; /* the world's clock kept up in the last message */
} tr_timeline;

/* Notes that a packet with that stamp has come. The stamp must not be before the last. */
void tr_timeline_hear(tr_timeline *timeline, tr_moment stamp, double now);

/* Returns how many real seconds have passed. */
double tr_timeline_advance(tr_timeline *timeline, double now);

void tr_timeline_clear(tr_timeline *timeline);

/* Once it has heard anything. */
static inline tr_moment tr_timeline_latest(const tr_timeline *timeline)
{
    return timeline->heard.items[timeline->heard.count - 1];
}
