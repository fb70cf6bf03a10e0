#pragma once

#include "script/command.h"

extern const tr_command TR_FOREST_COMMANDS[];
