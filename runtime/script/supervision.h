/* Tells a host's supervisor which handler is running, so that a crash or a stall can be put down to it.
 * For a script without a heartbeat, every function here does nothing. */
#pragma once

#include "script/run.h"

/* An allowance of 0 says that the handler has returned. */
void tr_note_running(tr_script *script, tr_origin origin, double allowance);
/* 0 if none is running. */
uint64_t tr_running_handler(const tr_script *script);
/* Puts the engine's work down to the handler that brought it about; with 0, to none. */
void tr_blame_handler(tr_script *script, uint64_t handler);
bool tr_is_disabled(const tr_script *script, tr_origin origin);
void tr_supervision_free(tr_script *script);
