/* Seeding Tcl's rand(). */
#pragma once

#include "script/state.h"

/* Before the top level. False leaves the error in the interpreter. */
bool tr_seed_random(tr_script *script, uint64_t seed);

/* Before `startmovie`: takes the seed that a host or its recording gives, unless the command line gave one. */
void tr_reseed_random(tr_script *script);
