#include "crowd_log.h"

enum { NEAREST = 32 };
static const double LEAST_MOVE = 0.002; /* samples are rounded to a millimetre */

void crowd_log_free(crowd_log *log)
{
    TR_EACH (round, log->rounds) {
        free(round->places);
        free(round->packets.items);
    }
    free(log->rounds.items);
    free(log->samples.items);
}

static size_t round_at(crowd_log *log, double time)
{
    for (size_t i = log->rounds.count; i-- > 0;)
        if (log->rounds.items[i].time == time)
            return i;
    tr_vec3 *places = tr_alloc(log->avatars, sizeof *places);
    for (size_t i = 0; i < log->avatars; i++)
        places[i].x = NAN;
    TR_PUSH(log->rounds, (crowd_round){time, places});
    return log->rounds.count - 1;
}

void crowd_log_packet(crowd_log *log, double time, size_t viewer, tr_vec3 place)
{
    log->current_round = round_at(log, time);
    crowd_round *round = &log->rounds.items[log->current_round];
    round->places[viewer] = place;
    TR_PUSH(round->packets, (crowd_packet){viewer, log->samples.count});
    log->packets++;
}

/* A walker's own player state is the better witness, since it owes nothing to the choice of samples. */
void crowd_log_sample(crowd_log *log, size_t avatar, const tr_vec3 *place)
{
    crowd_round *round = &log->rounds.items[log->current_round];
    if (place && isnan(round->places[avatar].x))
        round->places[avatar] = *place;
    round->packets.items[round->packets.count - 1].sample_count++;
    TR_PUSH(log->samples, (uint32_t)avatar);
}

typedef struct {
    const crowd_log *log;
    double sight, oldest;
    double *moved_at;   /* for each avatar */
    double *current_at; /* for each viewer and avatar: when the viewer last lacked nothing of it */
    double *distances;
} judge;

/* True if it has the nearest. */
static bool judge_packet(judge *state, const crowd_round *round, const crowd_packet *packet)
{
    size_t avatars = state->log->avatars, nearer = 0;
    double *current_at = state->current_at + packet->viewer * avatars, nearest_missing = INFINITY;
    for (size_t i = 0; i < avatars; i++) {
        double distance = tr_distance(round->places[i], round->places[packet->viewer]);
        state->distances[i] = i == packet->viewer ? NAN : distance;
        if (!(state->distances[i] <= state->sight) || state->moved_at[i] <= current_at[i] || current_at[i] == 0)
            current_at[i] = round->time;
        state->oldest = tr_max(state->oldest, round->time - current_at[i]);
    }
    for (size_t i = 0; i < packet->sample_count; i++)
        current_at[state->log->samples.items[packet->first_sample + i]] = round->time;
    for (size_t i = 0; i < avatars; i++)
        if (current_at[i] < round->time)
            nearest_missing = tr_min(nearest_missing, state->distances[i]);
    for (size_t i = 0; i < avatars; i++)
        nearer += state->distances[i] < nearest_missing;
    return isinf(nearest_missing) || nearer >= NEAREST;
}

static int earliest_first(const void *first, const void *second)
{
    double a = ((const crowd_round *)first)->time, b = ((const crowd_round *)second)->time;
    return (a > b) - (a < b);
}

crowd_verdict crowd_log_judge(crowd_log *log, double sight)
{
    if (!log->packets)
        return (crowd_verdict){0, INFINITY};
    qsort(log->rounds.items, log->rounds.count, sizeof *log->rounds.items, earliest_first);
    size_t avatars = log->avatars, complete = 0;
    judge state = {log,
                   sight,
                   0,
                   tr_alloc(avatars, sizeof(double)),
                   tr_alloc(avatars * avatars, sizeof(double)),
                   tr_alloc(avatars, sizeof(double))};
    tr_vec3 *last_places = tr_alloc(avatars, sizeof *last_places);
    TR_EACH (round, log->rounds) {
        for (size_t i = 0; i < avatars; i++)
            if (tr_distance(round->places[i], last_places[i]) > LEAST_MOVE) {
                last_places[i] = round->places[i];
                state.moved_at[i] = round->time;
            }
        TR_EACH (packet, round->packets)
            complete += judge_packet(&state, round, packet);
    }
    free(last_places);
    free(state.moved_at);
    free(state.current_at);
    free(state.distances);
    return (crowd_verdict){(double)complete / (double)log->packets, state.oldest};
}
