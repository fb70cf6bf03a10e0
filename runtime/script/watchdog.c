/* Times each run's slices, and ends those that overrun. */
#include "script/watchdog.h"

#include "base/clock.h"
#include "script/fault.h"
#include "script/sandbox.h"
#include "script/supervision.h"
#include "script/time_checks.h"

enum { MOST_OVERRUNS_A_FRAME = 5 };
/* Drawing more could hold up the whole browser, and the graphics driver cannot be interrupted. */
enum { MOST_OBJECTS_IN_STUDIO = 250000 };
static const double TOP_LEVEL_ALLOWANCE = 60, USUAL_ALLOWANCE = 1;
/* A body gets less time for a while after an overrun, so that a visitor who can bring one about cannot keep the world
 * standing still. */
static const double SHORT_ALLOWANCE = 0.1, SHORT_ALLOWANCE_PERIOD = 10;
/* A gap between time checks that is longer than this may be a paused machine. It counts for the processor time that was
 * used in it, up to MOST_BUSY, and for a little more, so that a loop which blocks again and again is still ended. */
static const double LONG_GAP = 4 * TR_TIME_CHECK_PERIOD, MOST_BUSY = 0.5;

/* A body that has been cut short. */
typedef struct tr_overrun_record {
    Tcl_Obj *body;
    double when;
    uint64_t frame;
    int overruns; /* in that frame */
} overrun_record;

static double charge_for_gap(tr_watchdog *watchdog, double gap, double busy)
{
    bool is_excused = gap > 2 * busy && !watchdog->has_been_idle;
    watchdog->has_been_idle |= is_excused;
    return tr_min(gap, tr_min(busy, MOST_BUSY) + (is_excused ? 0 : LONG_GAP));
}

static double read_clock(tr_watchdog *watchdog)
{
    double now = tr_real_seconds(), gap = tr_max(now - watchdog->last_read, 0);
    watchdog->last_read = now;
    /* Processor time takes a system call to read. */
    if (now >= watchdog->busy_read + TR_TIME_CHECK_PERIOD) {
        double before = watchdog->busy;
        watchdog->busy = tr_thread_seconds();
        watchdog->busy_read = now;
        gap = gap > LONG_GAP ? charge_for_gap(watchdog, gap, watchdog->busy - before) : gap;
    }
    watchdog->clock += gap;
    return watchdog->clock;
}

static bool has_made_too_many(const tr_script *script, const tr_time_slice *slice)
{
    size_t count = tr_world_object_count(script->stage->world);
    return tr_is_in_studio(script) && count > MOST_OBJECTS_IN_STUDIO && count > slice->objects;
}

bool tr_watchdog_finds_overdue(tr_script *script)
{
    tr_watchdog *watchdog = &script->watchdog;
    double now = read_clock(watchdog);
    tr_beat(script->supervision.heartbeat);
    for (tr_time_slice *slice = watchdog->innermost; slice; slice = slice->outer)
        if (now - slice->began > slice->allowance || has_made_too_many(script, slice))
            watchdog->overdue = slice;
    return watchdog->overdue != NULL;
}

void tr_watchdog_start(tr_script *script)
{
    script->watchdog.is_on = true;
    tr_time_checks_update(script);
}

void tr_watchdog_stop(tr_script *script)
{
    script->watchdog.is_on = false;
    tr_time_checks_update(script);
}

void tr_watchdog_free(tr_script *script)
{
    TR_EACH (each, script->watchdog.records)
        tr_drop(each->body);
    free(script->watchdog.records.items);
    tr_supervision_free(script);
}

static overrun_record *record_of(const tr_script *script, Tcl_Obj *body)
{
    TR_EACH (each, script->watchdog.records)
        if (each->body == body)
            return each;
    return NULL;
}

bool tr_watchdog_admits(const tr_script *script, tr_origin origin)
{
    if (tr_is_disabled(script, origin))
        return false;
    const overrun_record *record = record_of(script, origin.body);
    return !record ||
           (!origin.every_frame && (record->frame != script->stage->frame || record->overruns < MOST_OVERRUNS_A_FRAME));
}

static double allowance_for(const tr_script *script, tr_origin origin)
{
    if (script->watchdog.allowance > 0)
        return script->watchdog.allowance;
    if (origin.body && script->is_hosted)
        return USUAL_ALLOWANCE;
    return script->watchdog.opening_allowance > 0 ? script->watchdog.opening_allowance : TOP_LEVEL_ALLOWANCE;
}

void tr_time_slice_begin(tr_script *script, tr_time_slice *slice, tr_origin origin)
{
    tr_watchdog *watchdog = &script->watchdog;
    if (!watchdog->is_on)
        return;
    const overrun_record *record = record_of(script, origin.body);
    *slice = (tr_time_slice){watchdog->innermost, read_clock(watchdog), allowance_for(script, origin), origin,
                             tr_world_object_count(script->stage->world)};
    if (record && watchdog->last_read - record->when < SHORT_ALLOWANCE_PERIOD)
        slice->allowance = SHORT_ALLOWANCE;
    if (!watchdog->innermost) {
        watchdog->has_been_idle = false;
        tr_time_checks_follow_clock(script);
    }
    watchdog->innermost = slice;
    tr_beat(script->supervision.heartbeat);
    tr_note_running(script, origin, allowance_for(script, origin));
}

static void note_overrun(tr_script *script, Tcl_Obj *body)
{
    enum { MOST_REMEMBERED = 256 };
    tr_watchdog *watchdog = &script->watchdog;
    if (!record_of(script, body) && watchdog->records.count < MOST_REMEMBERED)
        TR_PUSH(watchdog->records, (overrun_record){tr_keep(body)});
    overrun_record *record = record_of(script, body);
    if (record)
        *record = (overrun_record){body, watchdog->last_read, script->stage->frame,
                                   record->frame == script->stage->frame ? record->overruns + 1 : 1};
}

static void report(tr_script *script, const tr_time_slice *slice, tr_origin origin)
{
    const char *sequel = origin.every_frame ? ". It will not be started again" : "";
    char *message =
        has_made_too_many(script, slice)
            ? tr_format("ended for making more than %d objects, which is the studio's limit%s", MOST_OBJECTS_IN_STUDIO,
                        sequel)
            : tr_format("ended for holding up the world for more than %g s; a long loop must Wait now and then%s",
                        slice->allowance, sequel);
    Tcl_SetObjResult(script->interp, Tcl_NewStringObj(message, -1));
    free(message);
    origin.every_frame = false; /* it is news, even at a place that has failed before */
    tr_report_fault(script, TCL_ERROR, origin);
}

bool tr_time_slice_end(tr_script *script, tr_time_slice *slice, tr_origin origin, int code)
{
    tr_watchdog *watchdog = &script->watchdog;
    if (!watchdog->is_on)
        return false;
    watchdog->innermost = slice->outer;
    if (slice->outer)
        tr_note_running(script, slice->outer->origin, allowance_for(script, slice->outer->origin));
    else
        tr_note_running(script, origin, 0);
    if (!watchdog->overdue)
        return false;
    /* A run that the overdue one had only just started falls with it, and is not to blame. */
    bool is_to_blame = watchdog->overdue == slice || watchdog->clock - slice->began > slice->allowance / 2;
    if (is_to_blame && origin.body)
        note_overrun(script, origin.body);
    if (is_to_blame && code != TCL_OK)
        report(script, slice, origin);
    if (watchdog->overdue == slice) {
        watchdog->overdue = NULL;
        tr_time_checks_resume(script);
    }
    return true;
}

void tr_watchdog_excuse(tr_script *script, double seconds)
{
    script->watchdog.last_read += seconds;
}
