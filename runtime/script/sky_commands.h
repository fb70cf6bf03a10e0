/* The commands about the sky. */
#pragma once

#include "script/command.h"

extern const tr_command TR_SKY_COMMANDS[];
