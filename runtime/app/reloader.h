/* A script and its stage, and the replacing of both: when the script starts afresh, or one of its files is saved. */
#pragma once

#include "script/script.h"
#include "server/host.h"

/* One playing of the script. */
typedef struct {
    tr_stage *stage;
    tr_script *script;
    tr_used_files *files; /* NULL unless it is live */
    bool has_finished;
} tr_script_instance;

/* The owner sets the fields up to `host`, which is not needed before tr_reloader_begin. The rest start zeroed. */
typedef struct {
    tr_script_options script; /* what it points to must outlive the reloader; only a live one is renewed */
    int width, height;        /* that override the script's; or 0 */
    tr_outputs outputs;
    /* May be NULL. Called with the outputs' context, while both stages exist and before `startmovie`. */
    void (*move)(void *context, const tr_script_instance *next);
    tr_host *host;

    tr_script_instance now;
    tr_stage *staged;            /* the next instance's, while its top level runs; else NULL */
    tr_used_files *failed_files; /* of the last attempt, if that failed; else NULL */
    char *failure;               /* and why it did */
    char *first_folder;          /* the working one, before any script changed it */
    uint64_t changes;
    bool is_outdated, is_ending; /* `is_ending` from the first call of tr_reloader_may_end */
    double grace_began;          /* in the stage's time */
    double grace_ends, changed_at, poll_due, slowest_top_level;
} tr_reloader;

/* Reads the script and runs nothing. tr_reloader_close follows either way, once the host has let go of the stage. */
bool tr_reloader_open(tr_reloader *reloader, tr_error *err);
void tr_reloader_close(tr_reloader *reloader);

/* The top level, then `startmovie`. The stage is attached to the host already. */
void tr_reloader_begin(tr_reloader *reloader);

/* Fires `stopmovie`, unless that has been done. */
void tr_reloader_finish(tr_reloader *reloader);

/* Between frames, once the instance is to be stopped or renewed: false while it should play on, because runs that have
 * changed stored state may yet end. That is for TR_GRACE_SECONDS at most. `now` is in real seconds. */
bool tr_reloader_may_end(tr_reloader *reloader, double now);

/* Finishes, waits until all is stored and told, and names the runs that are dropped in the midst of a change. */
void tr_reloader_end(tr_reloader *reloader);

/* Between frames. Runs the top level of a new instance on a stage of its own, and swaps if that goes well; else the old
 * one plays on, and the fault is shown. After an instance that is stopping, walkers start from the spawn; else they
 * stay where they are. */
bool tr_reloader_renew(tr_reloader *reloader);

/* Between frames: whether a file has been saved and since left alone for a moment, and the instance may end. */
bool tr_reloader_is_outdated(tr_reloader *reloader, double now);
