/* The command `AnimateVariable`, and its tweens in progress. */
#pragma once

#include "script/binding/command.h"

bool tr_animate_variable(tr_call *call);

/* Advances every tween to the stage's time. */
void tr_variable_tweens_advance(tr_script *script);
/* Advances only those that were started since the last advance. */
void tr_variable_tweens_catch_up(tr_script *script);

bool tr_variable_tween_is_running(const tr_script *script, uint64_t ticket);

/* Stops it where it is, or with `finish` where it would have ended. The ticket need not be a tween's. */
void tr_variable_tween_stop(tr_script *script, uint64_t ticket, bool finish);

void tr_variable_tweens_free(tr_script *script);
