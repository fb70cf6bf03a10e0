/* What every command that can take time has in common: its options, its motions, and the wait for them. */
#pragma once

#include "script/binding/command.h"

typedef enum {
    TR_OPTION_OVER,
    TR_OPTION_EASE,
    TR_OPTION_WAIT,
    TR_OPTION_REPEAT,
    TR_OPTION_PINGPONG,
    TR_TIMED_OPTION_COUNT
} tr_timed_option;

const char *tr_timed_option_name(tr_timed_option option);
bool tr_timed_read(tr_call *call, tr_timed_option option, Tcl_Obj *word);
bool tr_ease_of(tr_call *call, Tcl_Obj *word, tr_ease *ease);

static inline bool tr_timed_was_given(const tr_call *call, tr_timed_option option)
{
    return call->timed.given >> option & 1;
}

/* Stand-ins for options that the script left out. */
void tr_timed_assume_seconds(tr_call *call, double seconds);
void tr_timed_assume_even_pace(tr_call *call);
void tr_timed_assume_endless(tr_call *call, double seconds_a_lap);

/* Call it after any stand-ins, and before the first tr_perform. */
bool tr_timed_begin(tr_call *call);

static inline bool tr_call_takes_time(const tr_call *call)
{
    return call->timed.given && call->timed.timing.seconds > 0;
}

/* At once, or over the call's time. It may change the motion, and is true. */
bool tr_perform(tr_call *call, tr_node node, tr_motion *motion);

/* The commonest motions, on `call->node`. */
bool tr_perform_step(tr_call *call, tr_motion_kind kind, tr_vec3 axis, double amount);
bool tr_perform_going(tr_call *call, tr_spot to);
bool tr_perform_aim(tr_call *call, tr_spot at);
bool tr_perform_facing(tr_call *call, tr_vec3 direction);

/* All or nothing. It takes over from the motions that had those properties in hand. */
bool tr_perform_settings(tr_call *call, const tr_nodes *nodes, const tr_setting *settings, size_t count);

/* Waits for the call's motions, or returns their handle. */
bool tr_timed_end(tr_call *call);

/* With TR_WORLD, for the ticket's motions on any object. */
Tcl_Obj *tr_new_motion_handle(uint64_t ticket, tr_node node);

/* False if the word is not of that form. */
bool tr_motion_handle_of(const tr_script *script, Tcl_Obj *word, tr_motion_filter *filter);
