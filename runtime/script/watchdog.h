/* On a host, and in a reload: ends any run that holds up the frame for too long, past every `catch`. */
#pragma once

#include "script/run.h"

/* One stretch of a run, from when it starts or resumes until it waits or ends. Stretches nest as runs do. */
typedef struct tr_time_slice {
    struct tr_time_slice *outer;
    double began, allowance;
    tr_origin origin;
} tr_time_slice;

void tr_watchdog_start(tr_script *script);
void tr_watchdog_stop(tr_script *script); /* between stretches */
void tr_watchdog_free(tr_script *script);

/* At each tick. Once it has, the time limit is left to end that run. */
bool tr_watchdog_finds_overdue(tr_script *script);

/* False for a run that is not to start at all, because of how its like have behaved. */
bool tr_watchdog_admits(const tr_script *script, tr_origin origin);

void tr_time_slice_begin(tr_script *script, tr_time_slice *slice, tr_origin origin);

/* True if it was cut short, which has then been reported. `code` is what Tcl gave. */
bool tr_time_slice_end(tr_script *script, tr_time_slice *slice, tr_origin origin, int code);

/* Time spent waiting for a load is nobody's fault. */
void tr_watchdog_excuse(tr_script *script, double seconds);
