/* The host's end of one visitor's walking. It takes their input no faster than real time. */
#pragma once

#include "character/walk.h"
#include "net/protocol/bytes.h"

typedef struct tr_player_movement tr_player_movement;

tr_player_movement *tr_player_movement_create(void);
void tr_player_movement_destroy(tr_player_movement *movement);

/* A TR_SECTION_INPUT_COMMANDS. False if it is malformed. */
bool tr_player_movement_receive(tr_player_movement *movement, tr_reader *section);

/* For a user with no network between: this input is held until it is replaced. */
void tr_player_movement_hold(tr_player_movement *movement, const tr_walk_input *input);

/* Moves the avatar by the input that is due at `now`, in seconds on any steady clock. If something else has moved it,
 * or it is another object than last time, that is a teleport, which cancels input on its way.
 * True if the user tried to move. */
bool tr_player_movement_advance(tr_player_movement *movement, tr_world *world, tr_node avatar,
                                const tr_walk_rules *rules, double now);

/* The way that they last looked, in degrees. */
double tr_player_movement_heading(const tr_player_movement *movement);

/* Appends a TR_SECTION_PLAYER_STATE, if there is anything to tell. */
void tr_player_movement_write(tr_player_movement *movement, tr_buffer *packet);
