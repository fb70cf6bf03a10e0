/* Links a run's variables to the top level's, at a cost that follows the names that it uses and not the number of
 * globals. */
#pragma once

#include "script/state.h"

/* `COMMAND ?counter ...?` starts a lambda's body, whose frame then shares the globals that exist at that moment. The
 * counters are not linked, but start with the global's value. */
#define TR_SHARE_COMMAND "::troupe::Share"

/* Adds that command, unless it is there. What this allocates goes with the interpreter. */
void tr_sharing_install(tr_script *script);

/* Makes handlers share the variable, or that element's array, whether or not it exists. So does the one that calls. */
void tr_share_from_now_on(tr_script *script, Tcl_Obj *name);

/* Whether a run that started at this moment would share the variable. */
bool tr_is_shared(tr_script *script, Tcl_Obj *name);

/* `info vars`, without the shared variables that the calling frame has not used. The caller drops the result. */
Tcl_Obj *tr_variables_in_use(tr_script *script);
