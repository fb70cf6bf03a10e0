/* A Tcl script directing a stage. */
#pragma once

#include "base/heartbeat.h"
#include "script/loader.h"
#include "stage/stage.h"

typedef struct tr_script tr_script;

typedef struct {
    const char *path;
    const char *folder;        /* where its files are looked for first; NULL for its own */
    const char *library;       /* the folder lib/ */
    tr_loader loader;          /* may be left out if the script is never run */
    struct Tcl_Interp *interp; /* with `embedding`, for script/embedding.c, which has no path or library; else NULL */
    struct tr_embedding *embedding;
    char *const *arguments;
    int argument_count;
    uint64_t seed;
    bool is_live;     /* someone is watching: a fault ends only its run, and a handler's loading pauses only that run */
    bool has_window;  /* or had, when it was recorded */
    bool is_hosted;   /* a run that holds up the frame for too long is ended */
    double allowance; /* if positive, any run that holds up the frame for so many seconds is ended */
    bool is_restricted;                        /* it meets strangers' text, so it has few rights */
    const char *const *allowed_fetches;        /* for a restricted one: HOST:PORT, ending with NULL; or NULL */
    struct tr_visitor *bot;                    /* whom it plays, on a stage with no simulation; or NULL */
    tr_used_files *used_files;                 /* where it notes what it reads, which must outlive it; or NULL */
    const struct tr_prompt_listener *listener; /* which must outlive it; or NULL */
    tr_heartbeat *heartbeat;                   /* a supervisor's; or NULL */
} tr_script_options;

/* Reads the script and becomes the stage's director, without running anything. NULL on failure. */
tr_script *tr_script_open(tr_stage *stage, const tr_script_options *options, tr_error *err);

/* Runs the top level until it first waits or ends. Faults go to standard error, here and later. */
void tr_script_begin(tr_script *script);

/* Like tr_script_begin, but it fails if it takes longer than this, apart from loading. */
void tr_script_begin_within(tr_script *script, double seconds);

/* The fault that ended the top level, as `file:line: message`, or the load that it gave up. Borrowed; or NULL. */
const char *tr_script_failure(const tr_script *script);

/* For a script that was cut off in the midst of a command, and will not go on: the file and line that were running.
 * Borrowed; NULL if that is not known. It allocates nothing, since memory may be what ran out. */
const char *tr_script_running_place(const tr_script *script, size_t *line);

/* The latest time that any run is now waiting for; 0 if none is. */
double tr_script_latest_wait(const tr_script *script);
/* Between frames: gives the stage's store the Persist variables that have changed since the last time. If one of
 * them cannot be stored, all of them go back to their stored values instead, which is reported, and it is false. */
bool tr_script_save(tr_script *script);
/* Sets each Persist variable whose stored value has changed since it was declared. */
void tr_script_recall(tr_script *script);
/* Whether tr_script_recall would overwrite a variable that the script has written. */
bool tr_script_has_write_conflict(tr_script *script);

/* How many seconds runs that have changed stored state are given to end, before their script is replaced or stopped. */
enum { TR_GRACE_SECONDS = 5 };
/* Whether some run has changed stored state, and may end within so many seconds. */
bool tr_script_is_mid_change(const tr_script *script, double seconds);
/* Whether some run that a user set going after that time of the stage has changed stored state, and has not ended. */
bool tr_script_has_users_mid_change(const tr_script *script, double since);
/* Names on standard error the runs that have changed stored state and have not ended. */
void tr_script_report_dropped_runs(const tr_script *script);

void tr_script_close(tr_script *script);

/* Once, before the process ends: closes the files that scripts left open. */
void tr_script_shut_down(void);
