/* Whatever reaches a movie from outside its script: what a recording is made of. docs/replay.md describes each kind. */
#pragma once

#include "land/earthworks.h"
#include "scene/value.h"
#include "stage/stage.h"

typedef enum {
    /* How the run was started. */
    TR_INPUT_EVENT_MODE,
    TR_INPUT_EVENT_SEED,
    TR_INPUT_EVENT_ARGUMENT,
    /* The trajectory of the movie. */
    TR_INPUT_EVENT_SCRIPT,
    TR_INPUT_EVENT_TOP_LEVEL,
    TR_INPUT_EVENT_START,
    TR_INPUT_EVENT_FRAME,
    TR_INPUT_EVENT_STOP,
    TR_INPUT_EVENT_CHECK,
    TR_INPUT_EVENT_END,
    TR_INPUT_EVENT_TYPED,
    TR_INPUT_EVENT_INTERRUPT,
    TR_INPUT_EVENT_VIEW,
    /* What the script will find when it asks. */
    TR_INPUT_EVENT_STORED,
    TR_INPUT_EVENT_ACCOUNT,
    TR_INPUT_EVENT_LOADING,
    TR_INPUT_EVENT_MODEL,
    /* Builds. */
    TR_INPUT_EVENT_BUILD,
    TR_INPUT_EVENT_ADJUST,
    TR_INPUT_EVENT_UNBUILD,
    /* Stored earthworks that the script did not make. */
    TR_INPUT_EVENT_EARTHWORK,
    TR_INPUT_EVENT_UNEARTHWORK,
    /* Users. */
    TR_INPUT_EVENT_JOIN,
    TR_INPUT_EVENT_USER,
    TR_INPUT_EVENT_LEAVE,
    TR_INPUT_EVENT_KEY,
    TR_INPUT_EVENT_MOUSE,
    TR_INPUT_EVENT_CHAT,
    TR_INPUT_EVENT_COMMAND,
    TR_INPUT_EVENT_ANSWER,
    TR_INPUT_EVENT_WALK,
    TR_INPUT_EVENT_HEADING,
    TR_INPUT_EVENT_PLACE,
    TR_INPUT_EVENT_POSE,
    TR_INPUT_EVENT_WEAR,
    TR_INPUT_EVENT_COUNT
} tr_input_event_kind;

enum { TR_MOST_INPUT_EVENT_NUMBERS = 10, TR_MOST_INPUT_EVENT_TEXTS = 2 };

/* Its numbers and its texts each go in the order of its line in a recording. The texts are borrowed. */
typedef struct tr_input_event {
    tr_input_event_kind kind;
    tr_user_id user;
    double numbers[TR_MOST_INPUT_EVENT_NUMBERS];
    tr_text texts[TR_MOST_INPUT_EVENT_TEXTS];
} tr_input_event;

/* The name of the stored value that a host makes up at each start, to seed rand() with. */
#define TR_FRESH_SEED "(seed)"

/* NULL gives the empty text. */
tr_text tr_input_event_text(const char *text);

/* Each writes to the stage's input log, if it has one. */
void tr_stage_note(tr_stage *stage, const tr_input_event *input_event);
void tr_stage_note_user(tr_stage *stage, tr_input_event_kind kind, const tr_user *user);
void tr_stage_note_mouse(tr_stage *stage, const tr_user *user, const tr_event *event);

/* After their avatar has been put somewhere, with any turning done by angles; and after its whole pose has been set. */
void tr_stage_note_place(tr_stage *stage, const tr_user *user);
void tr_stage_note_pose(tr_stage *stage, const tr_user *user);

/* Does as tr_world_set_earthwork, and tells the witness. */
void tr_stage_set_earthwork(tr_stage *stage, uint64_t id, const tr_earthwork *work);
tr_earthwork tr_input_event_earthwork(const tr_input_event *input_event);

/* Does again what a user did, unless they or their object are not there. Their model is not put on. */
void tr_stage_repeat(tr_stage *stage, const tr_input_event *input_event);
