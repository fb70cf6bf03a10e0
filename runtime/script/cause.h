/* Who set a run going. What the script does by itself, it does again at every start, so only what users cause is
 * stored. A run takes its cause from the event that it handles, or from the run that started it. */
#pragma once

#include "stage/event.h"

typedef enum {
    TR_CAUSE_UNKNOWN, /* a frame handler, a collision, a Watch or a cue, which may be following up a user's input */
    TR_CAUSE_SCRIPT,
    TR_CAUSE_USER,
} tr_cause_kind;

typedef struct {
    tr_cause_kind kind;
    tr_user_id user; /* 0 if it is not known which */
    double time;     /* the stage's, at their input */
} tr_cause;

struct tr_script;

/* Makes the event the cause of the runs that start next. */
void tr_cause_take_event(struct tr_script *script, const tr_event *event);

/* The current run has read a user's input, so what it does from here on is their doing. `user` may be 0. */
void tr_cause_take_input(struct tr_script *script, tr_user_id user);

/* A run of unknown cause counts once any user has given input, since storing too little would lose their work. */
bool tr_is_caused_by_user(const struct tr_script *script);

/* 0 unless the current run is known to follow from that one user's input. */
tr_user_id tr_causing_user(const struct tr_script *script);
