/* Tells a host's supervisor which handler is running, so that a crash or a stall can be put down to it. */
#pragma once

#include "script/run.h"

/* All three do nothing for a script without a heartbeat. An allowance of 0 says that the handler has returned. */
void tr_note_running(tr_script *script, tr_origin origin, double allowance);
bool tr_is_disabled(const tr_script *script, tr_origin origin);
void tr_supervision_free(tr_script *script);
