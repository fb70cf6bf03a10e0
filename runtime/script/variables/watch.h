/* Scripts that run again whenever a variable has changed. */
#pragma once

#include "script/binding/command.h"

/* The command `Watch`. */
bool tr_declare_watch(tr_call *call);

/* At the end of a frame. */
void tr_watches_run_due(tr_script *script);

void tr_watches_free(tr_script *script);
