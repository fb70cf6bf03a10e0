/* The two sections by which a visitor walks; docs/protocol-state.md has their bytes. */
#pragma once

#include "character/walk.h"
#include "net/protocol/bytes.h"

/* A visitor waits once this many steps are unanswered, and the host queues no more. */
enum { TR_MOST_PENDING_INPUT_COMMANDS = 256 };

/* One step's input, as it is sent. Has no padding, so that it can be compared as bytes. */
typedef struct {
    uint8_t flags;
    int8_t ahead, right, rise;
    uint16_t yaw;
} tr_input_command;

tr_input_command tr_input_command_pack(const tr_walk_input *input);
tr_walk_input tr_input_command_unpack(tr_input_command step);
bool tr_input_commands_equal(tr_input_command a, tr_input_command b);

typedef struct {
    uint64_t epoch; /* changes with each teleport, after which steps are numbered from 0 */
    uint64_t first;
    size_t count;
    tr_input_command steps[TR_MOST_PENDING_INPUT_COMMANDS];
} tr_input_commands;

typedef struct {
    uint64_t epoch;
    uint64_t taken; /* the number of the next step that the host will take */
    tr_walker walker;
    bool has_ground;
} tr_player_state;

/* Each appends a whole section. The commands start at the index `from`. */
void tr_put_input_commands(tr_buffer *packet, const tr_input_commands *steps, size_t from);
void tr_put_player_state(tr_buffer *packet, const tr_player_state *player_state);

/* Each reads a section's body. False if it is malformed. */
bool tr_get_input_commands(tr_reader *section, tr_input_commands *steps);
bool tr_get_player_state(tr_reader *section, tr_player_state *player_state);

void tr_input_commands_drop(tr_input_commands *steps, size_t count);
