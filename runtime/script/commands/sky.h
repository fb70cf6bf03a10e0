/* The commands about the sky. */
#pragma once

#include "script/binding/command.h"

extern const tr_command TR_SKY_COMMANDS[];
