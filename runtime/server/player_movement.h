/* The host's end of one visitor's walking. It takes their input no faster than real time. */
#pragma once

#include "character/walk.h"
#include "net/protocol/bytes.h"

typedef struct tr_pilot tr_pilot;

tr_pilot *tr_pilot_create(void);
void tr_pilot_destroy(tr_pilot *pilot);

/* A TR_SECTION_STEPS. False if it is malformed. */
bool tr_pilot_receive(tr_pilot *pilot, tr_reader *section);

/* For a user with no network between: this input stands until the next. */
void tr_pilot_hold(tr_pilot *pilot, const tr_walk_input *input);

/* Moves the avatar by the input that is due at `now`, in seconds on any steady clock. If something else has moved it,
 * or it is another object than last time, that is a teleport, which cancels input on its way.
 * True if the user tried to move. */
bool tr_pilot_advance(tr_pilot *pilot, tr_world *world, tr_node avatar, const tr_walk_rules *rules, double now);

/* The way that they last looked, in degrees. */
double tr_pilot_heading(const tr_pilot *pilot);

/* Appends a TR_SECTION_STANCE, if there is anything to tell. */
void tr_pilot_write(tr_pilot *pilot, tr_buffer *packet);
