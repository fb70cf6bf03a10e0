#include "script/command.h"

const tr_command TR_BOT_COMMANDS[] = {
    {0},
};
