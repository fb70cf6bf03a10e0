/* Which avatars each packet told of, and where all of them were at that round. */
#pragma once

#include "base/memory.h"
#include "base/vector.h"

typedef struct {
    size_t viewer, first_sample, sample_count;
} crowd_packet;

typedef struct {
    double time;
    tr_vec3 *places; /* of each avatar; x is NAN if nobody was told */
    TR_ARRAY(crowd_packet) packets;
} crowd_round;

/* Set `avatars`, and zero the rest. Avatars are numbered from 0. */
typedef struct {
    size_t avatars, packets, current_round;
    TR_ARRAY(crowd_round) rounds;
    TR_ARRAY(uint32_t) samples;
} crowd_log;

void crowd_log_free(crowd_log *log);

/* A packet of the round at that time, and then each of its samples, whose place may be NULL. */
void crowd_log_packet(crowd_log *log, double time, size_t viewer, tr_vec3 place);
void crowd_log_sample(crowd_log *log, size_t avatar, const tr_vec3 *place);

typedef struct {
    double complete_share; /* of packets, that left out none of the nearest 32 in sight that had moved */
    double oldest;         /* the longest that anyone went without news of a moving avatar in sight */
} crowd_verdict;

crowd_verdict crowd_log_judge(crowd_log *log, double sight);
