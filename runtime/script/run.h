/* Runs: the top level, a handler's turn or a spawned script. Each is a coroutine that can wait on the movie's clock. */
#pragma once

#include "script/binding/command.h"

/* What a run was started from, for reporting its faults. */
typedef struct {
    Tcl_Obj *body;        /* NULL for the top level */
    Tcl_Obj *declaration; /* the command that gave it; may be NULL */
    tr_handler *handler;  /* told when the run ends; may be NULL */
    bool every_frame;     /* a frame handler, or started by one: each place where it fails is reported once */
} tr_origin;

/* Evaluates the command, a list, until it first waits or ends. False if runs are already nested too deeply. */
bool tr_run_start(tr_script *script, Tcl_Obj *command, tr_origin origin, tr_error *err);

bool tr_run_start_at(tr_script *script, double clock, Tcl_Obj *command, tr_origin origin, tr_error *err);

/* After tr_check_can_join. True if the run is still waiting; its end is then one of the ticket's endings. */
bool tr_run_start_joined(tr_script *script, uint64_t ticket, Tcl_Obj *command, tr_origin origin);
bool tr_check_can_join(tr_call *call);

/* Starts a run after so many seconds. Returns an id for tr_run_cancel. */
uint64_t tr_run_later(tr_script *script, double seconds, Tcl_Obj *command, tr_origin origin);
void tr_run_cancel(tr_script *script, uint64_t id);

/* The time that the current run has waited up to, which may be a fraction of a frame behind the stage's. */
double tr_run_clock(const tr_script *script);

/* Whether the current run is any but the top level. */
bool tr_run_is_handler(const tr_script *script);

/* A later run has a greater id. 0 outside any run. */
uint64_t tr_run_current_id(const tr_script *script);

/* The current run, if any, has changed stored state, so a reload gives it time to end. `what` names that in a report,
 * and must outlive the run. */
void tr_run_note_stored_change(tr_script *script, const char *what);

/* Makes the call wait once it has returned. A negative time means the next frame. */
bool tr_wait(tr_call *call, double until);

/* Waits until that time, or the frame in which the object is found deleted. */
bool tr_wait_while_it_lasts(tr_call *call, tr_node object, double until);

/* Waits until the stage has had `count` endings of the ticket, which is likely to be at the time `expected`. */
bool tr_wait_for_ticket(tr_call *call, uint64_t ticket, size_t count, double expected);
uint64_t tr_new_ticket(tr_script *script);

/* Something that a command waits for. `finish` and `release` may be NULL. */
typedef struct {
    void *context;
    bool (*is_over)(void *context);               /* asked at once, and then every frame */
    bool (*finish)(tr_call *call, void *context); /* gives the result or the error; the call's arguments are gone */
    void (*release)(void *context);               /* exactly once, however the wait ends */
} tr_awaited;

/* Pauses the run until the wait is over. The command returns this result. */
bool tr_wait_until(tr_call *call, tr_awaited awaited);

/* Whether one more run may wait. */
bool tr_check_room_to_wait(const tr_script *script, tr_error *err);

/* For a command to ask before it changes anything. */
bool tr_check_can_wait(tr_call *call);

int tr_yield(tr_script *script);

void tr_runs_resume_due(tr_script *script);
bool tr_runs_are_waiting(const tr_script *script);
void tr_runs_free(tr_script *script);

/* Abandons the current run, past any `catch`. */
int tr_unwind(tr_script *script);
