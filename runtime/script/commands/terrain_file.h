#pragma once

#include "script/binding/command.h"

extern const tr_command TR_TERRAIN_FILE_COMMANDS[];
