/* Which variables a body could name, so that a run need not link every one that the top level has. */
#pragma once

#include "script/state.h"

/* A new set of every word in the text that could be a variable's name; or NULL if it may work names out as it runs.
 * In doubt it says NULL, which only costs time. */
Tcl_Obj *tr_reachable_names(Tcl_Obj *body);

/* False for a name that such a set could not hold. */
bool tr_is_one_word(const char *name);

/* Whether the text has commands that let a proc reach into its caller. */
bool tr_reaches_callers(Tcl_Obj *text);
