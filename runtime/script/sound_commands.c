#include "script/command.h"

const tr_command TR_SOUND_COMMANDS[] = {
    {0},
};
