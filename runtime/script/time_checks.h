/* Interrupts Tcl periodically, so that the watchdog or the author at the prompt can end a run that never waits. */
#pragma once

#include "script/state.h"

/* In seconds. */
#define TR_TIME_CHECK_PERIOD 0.025

/* Starts or stops the checks. Call it when the watchdog or the prompt's listener comes or goes. */
void tr_time_checks_update(tr_script *script);

/* Sets the next check. Call it once a run that was overdue has been ended. */
void tr_time_checks_resume(tr_script *script);

/* Before a run has its turn. Tcl's limit is a time of day, so setting the system's clock back would put it off. */
void tr_time_checks_follow_clock(tr_script *script);
