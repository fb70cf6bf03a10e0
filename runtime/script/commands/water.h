/* Queries about water. */
#pragma once

#include "script/binding/command.h"

extern const tr_command TR_WATER_COMMANDS[];
