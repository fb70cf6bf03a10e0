/* On a host, in a reload and in a browser: ends any run that holds up the frame for too long, past every `catch`. */
#pragma once

#include "script/run.h"

/* Lasts from when a run starts or resumes until it waits or ends. Slices nest as runs do. */
typedef struct tr_time_slice {
    struct tr_time_slice *outer;
    double began, allowance;
    tr_origin origin;
    size_t objects; /* in the world when it began */
} tr_time_slice;

void tr_watchdog_start(tr_script *script);
void tr_watchdog_stop(tr_script *script); /* between time slices */
void tr_watchdog_free(tr_script *script);

/* Called at each time check. If it is true, Tcl's time limit is left where it is, which ends the overdue run. */
bool tr_watchdog_finds_overdue(tr_script *script);

/* False for a run that is not to start at all, because its body has overrun too often or crashed the host. */
bool tr_watchdog_admits(const tr_script *script, tr_origin origin);

void tr_time_slice_begin(tr_script *script, tr_time_slice *slice, tr_origin origin);

/* True if it was cut short, which has then been reported. `code` is what Tcl gave. */
bool tr_time_slice_end(tr_script *script, tr_time_slice *slice, tr_origin origin, int code);

/* Time spent waiting for a load is nobody's fault. */
void tr_watchdog_excuse(tr_script *script, double seconds);
