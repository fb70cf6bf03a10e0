#pragma once

#include "script/binding/command.h"

/* A bot's command SetControl. */
bool tr_set_control(tr_call *call);
