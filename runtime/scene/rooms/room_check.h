/* Finding slips of the hand among the keys and records of a room file, which building it would pass over. */
#pragma once

#include "asset/room_file.h"

/* Errors start with `name:line:`. A record that is like none that Troupe knows is only a warning, on standard error. */
bool tr_check_room_file(const char *name, const tr_entry *file, tr_error *err);
