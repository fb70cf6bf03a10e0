#include "script/command.h"

const tr_command TR_TEXT_COMMANDS[] = {
    {0},
};
