/* The two sections by which a visitor walks; docs/protocol-walking.md has their bytes. */
#pragma once

#include "character/walk.h"
#include "net/protocol/bytes.h"

/* A visitor waits once this many steps are unanswered, and the host queues no more. */
enum { TR_MOST_PENDING_STEPS = 256 };

/* One step's input, as it is sent. Has no padding, so that it can be compared as bytes. */
typedef struct {
    uint8_t flags;
    int8_t ahead, right, rise;
    uint16_t yaw;
} tr_step;

tr_step tr_step_from_input(const tr_walk_input *input);
tr_walk_input tr_step_input(tr_step step);
bool tr_steps_equal(tr_step a, tr_step b);

typedef struct {
    uint64_t epoch; /* changes with each teleport, after which steps are numbered from 0 */
    uint64_t first;
    size_t count;
    tr_step steps[TR_MOST_PENDING_STEPS];
} tr_steps;

typedef struct {
    uint64_t epoch;
    uint64_t taken; /* the number of the next step that the host will take */
    tr_walker walker;
    bool has_ground;
} tr_stance;

/* These append a whole section: of the steps, those from the one at `from`. */
void tr_put_steps(tr_buffer *packet, const tr_steps *steps, size_t from);
void tr_put_stance(tr_buffer *packet, const tr_stance *stance);

/* These read a section's body. False if it is malformed. */
bool tr_get_steps(tr_reader *section, tr_steps *steps);
bool tr_get_stance(tr_reader *section, tr_stance *stance);

void tr_steps_drop(tr_steps *steps, size_t count);
