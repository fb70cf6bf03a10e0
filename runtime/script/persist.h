/* Variables that outlive the script. An array is stored as `array get` gives it, under its name followed by `()`. */
#pragma once

#include "script/command.h"

/* The command `Persist`. */
bool tr_declare_persistent(tr_call *call);

void tr_persistents_free(tr_script *script);
