/* A script and its stage, and the replacing of both: when the script starts afresh, or one of its files is saved. */
#pragma once

#include "server/host.h"
#include "script/script.h"

/* One playing of the script. */
typedef struct {
    tr_stage *stage;
    tr_script *script;
    tr_used_files *files; /* NULL unless it is live */
    bool has_finished;
} tr_showing;

/* Set the first group, but for `host`, which is needed from tr_production_begin on. The rest starts zeroed. */
typedef struct {
    tr_script_options script; /* what it points to must outlive the production; only a live one is renewed */
    int width, height;        /* that override the script's; or 0 */
    tr_outputs outputs;
    /* May be NULL. Called with the outputs' context, while both stages exist and before `startmovie`. */
    void (*move)(void *context, const tr_showing *next);
    tr_host *host;

    tr_showing now;
    tr_stage *aside;             /* while one is being built */
    tr_used_files *failed_files; /* of the last attempt, if that failed; else NULL */
    char *first_folder;          /* the working one, before any script changed it */
    uint64_t changes;
    bool is_outdated, is_ending; /* the second from the first call of tr_production_may_end */
    double grace_began;          /* in the stage's time */
    double grace_ends, changed_at, look_due, slowest_top_level;
} tr_production;

/* Reads the script and runs nothing. tr_production_close follows either way, once the host has let go of the stage. */
bool tr_production_open(tr_production *production, tr_error *err);
void tr_production_close(tr_production *production);

/* The top level, then `startmovie`. The stage is attached to the host already. */
void tr_production_begin(tr_production *production);

/* Fires `stopmovie`, unless that has been done. */
void tr_production_finish(tr_production *production);

/* Between frames, once the showing is to be stopped or renewed: false while it should play on, because runs that have
 * changed stored state may yet end. That is for TR_GRACE_SECONDS at most. `now` is in real seconds. */
bool tr_production_may_end(tr_production *production, double now);

/* Finishes, waits until all is stored and told, and names the runs that are dropped in the midst of a change. */
void tr_production_end(tr_production *production);

/* Between frames. Builds a new showing aside, and swaps if its top level goes well; else the old one plays on, and
 * the fault is shown. After a showing that is stopping, walkers start from the spawn; else they stay where they are. */
bool tr_production_renew(tr_production *production);

/* Between frames: whether a file has been saved and since left alone for a moment, and the showing may end. */
bool tr_production_is_outdated(tr_production *production, double now);
