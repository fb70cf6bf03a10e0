/* A top-level variable whose changes matter. It is compared, not traced: traces miss an array's element that is
 * reached through `upvar`, and are lost with `unset`. */
#pragma once

#include "script/state.h"

typedef struct {
    Tcl_Obj *name;
    Tcl_Obj *value; /* as last seen; an array's names and values; NULL if it did not exist */
    bool is_array;
} tr_variable;

/* From now on handlers share it, whether or not it exists. */
tr_variable tr_variable_observe(tr_script *script, Tcl_Obj *name);
void tr_variable_free(tr_variable *variable);

/* Looks again, and tells whether it has changed. */
bool tr_variable_refresh(tr_script *script, tr_variable *variable);
