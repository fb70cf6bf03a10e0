#include "script/command.h"

const tr_command TR_ROOM_COMMANDS[] = {
    {0},
};
