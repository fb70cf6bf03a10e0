/* Queries about water. */
#pragma once

#include "script/command.h"

extern const tr_command TR_WATER_COMMANDS[];
