/* How commands change the land. */
#pragma once

#include "land/earthworks.h"
#include "script/binding/command.h"

extern const tr_command TR_EARTHWORK_COMMANDS[];

/* Checks it, gives it its id and adds it. `store` is the call's `-store:flag`, given or not. */
bool tr_add_earthwork(tr_call *call, tr_earthwork work, const tr_argument *store);

/* Gives a new terrain the generator that the world was stored with, unless the call names one. On failure it deletes
 * the terrain. Accepts TR_WORLD as a failure. */
bool tr_pin_generator(tr_call *call, tr_node terrain);
