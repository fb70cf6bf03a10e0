/* A visitor's end of their own walking: the walker moves at once, and is corrected by each player state from the host.
 */
#pragma once

#include "character/walk.h"
#include "net/protocol/bytes.h"

typedef struct tr_prediction tr_prediction;

/* For one connection. */
tr_prediction *tr_prediction_create(void);
void tr_prediction_destroy(tr_prediction *prediction);

/* A TR_SECTION_PLAYER_STATE. False if it is malformed. */
bool tr_prediction_receive(tr_prediction *prediction, tr_reader *section);

/* Takes the steps that are due at `now`, in real seconds, and poses the avatar. */
void tr_prediction_advance(tr_prediction *prediction, tr_world *world, tr_node avatar, const tr_walk_rules *rules,
                           const tr_walk_input *input, double now);

/* Appends a TR_SECTION_INPUT_COMMANDS when one is due, which is at most 20 times a second. */
void tr_prediction_write(tr_prediction *prediction, tr_buffer *packet, double now);

/* How often the host has put the walker somewhere, which counts the first time; `yaw` is the way it then faced. */
uint64_t tr_prediction_teleports(const tr_prediction *prediction, double *yaw);
