/* Plays a recording back onto a stage, standing in for the host, its store and its visitors. */
#pragma once

#include "replay/recording.h"

typedef struct tr_replay tr_replay;

typedef struct {
    tr_play_mode mode;
    uint64_t seed;
    tr_texts arguments;
    size_t first_typed_line; /* or 0 if no command was typed in the part that is played */
    double frames;           /* in that part */
    bool has_interruptions;
    bool is_partial; /* the script was edited while it ran, so some of the recording is passed over */
} tr_replay_facts;

/* Checks every line. `name` is for errors, and `importer` is borrowed. Of a script that was edited while it ran, it
 * will play the last segment with that fingerprint, or else the last of all. NULL on failure. */
tr_replay *tr_replay_create(const char *name, const void *bytes, size_t size, uint32_t fingerprint,
                            const char *importer, tr_error *err);

/* Accepts NULL. */
void tr_replay_destroy(tr_replay *replay);

const tr_replay_facts *tr_replay_facts_of(const tr_replay *replay);

/* The last to go by that name; else 0. */
tr_user_id tr_replay_user_named(const tr_replay *replay, const char *name);

/* Before the stage's script begins. Any earlier stage is left alone. */
void tr_replay_attach(tr_replay *replay, tr_stage *stage);

/* Repeats what users did, up to the next line that is for whoever plays the movie, and gives that: `script` for a fresh
 * stage, `toplevel`, `start`, `frame`, `stop`, `check`, `typed`, `interrupt`, `view`, `heading` or `end`. It gives the
 * same `frame` until the stage has reached it, and `end` for ever. Borrowed until the next call. */
const tr_input_event *tr_replay_next(tr_replay *replay);

/* Of the line that tr_replay_next last gave. */
size_t tr_replay_line_number(const tr_replay *replay);
