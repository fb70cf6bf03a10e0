/* Tcl's time limit is always set one period ahead, and is moved on each time that it is reached, unless a run is
 * overdue. An asynchronous handler would not do: one that comes due just as `catch` takes an error makes Tcl 8.6 raise
 * it again.
 */
#include "script/time_checks.h"

#include "script/prompt.h"
#include "script/watchdog.h"

enum { COMMANDS_BETWEEN_CHECKS = 10 };

void tr_time_checks_resume(tr_script *script)
{
    Tcl_Time time;
    Tcl_GetTime(&time);
    time.usec += (long)(TR_TIME_CHECK_PERIOD * 1e6);
    time.sec += time.usec / 1000000;
    time.usec %= 1000000;
    Tcl_LimitSetTime(script->interp, &time);
    Tcl_LimitSetGranularity(script->interp, TCL_LIMIT_TIME, COMMANDS_BETWEEN_CHECKS);
}

void tr_time_checks_follow_clock(tr_script *script)
{
    Tcl_Time now, due;
    Tcl_GetTime(&now);
    Tcl_LimitGetTime(script->interp, &due);
    if ((double)(due.sec - now.sec) + (double)(due.usec - now.usec) / 1e6 > 2 * TR_TIME_CHECK_PERIOD)
        tr_time_checks_resume(script);
}

static void check_time(void *context, Tcl_Interp *interp)
{
    tr_script *script = context;
    bool is_overdue = tr_watchdog_finds_overdue(script),
         is_same_frame = script->time_checks.frame == script->stage->frame;
    script->time_checks.frame = script->stage->frame;
    if (!is_overdue) {
        tr_prompt_check(script);
        tr_time_checks_resume(script);
    }
    /* A frame may be long because its commands are slow. And a run whose last command started an endless loop must not
     * end as if all were well. */
    if (is_overdue || is_same_frame)
        Tcl_LimitSetGranularity(interp, TCL_LIMIT_TIME, 1);
}

static void keep_context(void *context)
{
}

void tr_time_checks_update(tr_script *script)
{
    bool wanted = script->watchdog.is_on || script->prompt.listener;
    if (wanted == script->time_checks.are_on)
        return;
    script->time_checks.are_on = wanted;
    if (wanted) {
        Tcl_LimitAddHandler(script->interp, TCL_LIMIT_TIME, check_time, script, keep_context);
        Tcl_LimitTypeSet(script->interp, TCL_LIMIT_TIME);
        tr_time_checks_resume(script);
    } else {
        Tcl_LimitTypeReset(script->interp, TCL_LIMIT_TIME);
        Tcl_LimitRemoveHandler(script->interp, TCL_LIMIT_TIME, check_time, script);
    }
}
