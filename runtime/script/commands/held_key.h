#pragma once

#include "script/binding/command.h"

/* A bot's command HoldKey. */
bool tr_hold_key(tr_call *call);
