#pragma once

#include "script/binding/command.h"

extern const tr_command TR_FOREST_COMMANDS[];
