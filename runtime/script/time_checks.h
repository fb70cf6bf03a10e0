/* Has Tcl look up from its work every tick, for the watchdog and for whoever sits at the prompt. */
#pragma once

#include "script/state.h"

/* In seconds. */
#define TR_TIME_CHECK_PERIOD 0.025

/* Starts or stops them. Call it when the watchdog or the prompt's listener comes or goes. */
void tr_time_checks_update(tr_script *script);

/* Once a run that was overdue has been ended. */
void tr_time_checks_resume(tr_script *script);

/* Before a run has its turn. Tcl's limit is a time of day, so setting the system's clock back would put it off. */
void tr_time_checks_follow_clock(tr_script *script);
