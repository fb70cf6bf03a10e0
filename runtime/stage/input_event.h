/* Whatever reaches a movie from outside its script: what a recording is made of. docs/replay.md describes each kind. */
#pragma once

#include "land/earthworks.h"
#include "scene/value.h"
#include "stage/stage.h"

typedef enum {
    /* How the run was started. */
    TR_DEED_MODE,
    TR_DEED_SEED,
    TR_DEED_ARGUMENT,
    /* The course of the movie. */
    TR_DEED_SCRIPT,
    TR_DEED_TOP_LEVEL,
    TR_DEED_START,
    TR_DEED_FRAME,
    TR_DEED_STOP,
    TR_DEED_CHECK,
    TR_DEED_END,
    TR_DEED_TYPED,
    TR_DEED_INTERRUPT,
    TR_DEED_VIEW,
    /* What the script will find when it asks. */
    TR_DEED_STORED,
    TR_DEED_ACCOUNT,
    TR_DEED_LOADING,
    TR_DEED_MODEL,
    /* Builds. */
    TR_DEED_BUILD,
    TR_DEED_ADJUST,
    TR_DEED_UNBUILD,
    /* Stored earthworks that the script did not make. */
    TR_DEED_EARTHWORK,
    TR_DEED_UNEARTHWORK,
    /* Users. */
    TR_DEED_JOIN,
    TR_DEED_USER,
    TR_DEED_LEAVE,
    TR_DEED_KEY,
    TR_DEED_MOUSE,
    TR_DEED_CHAT,
    TR_DEED_COMMAND,
    TR_DEED_ANSWER,
    TR_DEED_WALK,
    TR_DEED_HEADING,
    TR_DEED_PLACE,
    TR_DEED_POSE,
    TR_DEED_WEAR,
    TR_DEED_COUNT
} tr_deed_kind;

enum { TR_MOST_DEED_NUMBERS = 10, TR_MOST_DEED_TEXTS = 2 };

/* Its numbers and its texts each go in the order of its line in a recording. The texts are borrowed. */
typedef struct tr_deed {
    tr_deed_kind kind;
    tr_user_id user;
    double numbers[TR_MOST_DEED_NUMBERS];
    tr_text texts[TR_MOST_DEED_TEXTS];
} tr_deed;

/* The name of the stored value that a host makes up at each start, to seed rand() with. */
#define TR_FRESH_SEED "(seed)"

/* NULL gives the empty text. */
tr_text tr_deed_text(const char *text);

/* These tell the audience's witness, if there is one. */
void tr_stage_note(tr_stage *stage, const tr_deed *deed);
void tr_stage_note_user(tr_stage *stage, tr_deed_kind kind, const tr_user *user);
void tr_stage_note_mouse(tr_stage *stage, const tr_user *user, const tr_event *event);

/* After their avatar has been put somewhere, with any turning done by angles; and after its whole pose has been set. */
void tr_stage_note_place(tr_stage *stage, const tr_user *user);
void tr_stage_note_pose(tr_stage *stage, const tr_user *user);

/* Does as tr_world_set_earthwork, and tells the witness. */
void tr_stage_set_earthwork(tr_stage *stage, uint64_t id, const tr_earthwork *work);
tr_earthwork tr_deed_earthwork(const tr_deed *deed);

/* Does again what a user did, unless they or their object are not there. Their model is not put on. */
void tr_stage_repeat(tr_stage *stage, const tr_deed *deed);
