/* Signals that ask the program to end. */
#pragma once

#include <stdbool.h>

/* From now on, a first Ctrl-C is only noted. A second still ends a script that is stuck in a loop. */
void tr_catch_interrupt(void);

/* From now on, SIGTERM and SIGHUP are only noted, though they end the program if it is still there a few seconds later.
 */
void tr_catch_termination(void);

/* For a host's world, in place of tr_catch_interrupt and tr_catch_termination. A signal may come twice, directly and
 * through the supervisor, so none ends the process. SIGHUP is no interruption. */
void tr_catch_host_signals(void);

/* Whether a SIGHUP has come since the last call. */
bool tr_take_hang_up(void);

bool tr_was_interrupted(void);

/* What a shell would report for the signal that was noted, or 0. */
int tr_interrupted_status(void);
