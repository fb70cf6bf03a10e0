/* A top-level variable whose changes matter. A trace says that it was written, and its change tracker what is
 * different. */
#pragma once

#include "script/variables/change_tracker.h"

typedef struct tr_variable {
    tr_script *script;
    Tcl_Obj *name;
    /* Called from inside Tcl as it is set or unset, but not for an array's element that `upvar` reaches. Or NULL. */
    void (*on_write)(struct tr_variable *variable);

    /* As last seen: */
    bool exists, is_array;
    tr_change_tracker tracker;
    const Tcl_Obj *address; /* of its value, only to compare */

    bool is_traced, was_written;
    uint64_t writer; /* the handler that last wrote it, since it was looked at; or 0 */
} tr_variable;

/* It must stay where it is until it is freed. From now on handlers share it, whether or not it exists. */
void tr_variable_observe(tr_variable *variable, tr_script *script, Tcl_Obj *name);
void tr_variable_free(tr_variable *variable);

/* True from when the script adds a write trace of its own until the next refresh. */
bool tr_variable_may_have_missed_a_write(const tr_variable *variable);

/* Looks again, and tells whether it has changed. */
bool tr_variable_refresh(tr_variable *variable);

/* Its name without a leading `::`, which is borrowed from the one given. */
const char *tr_variable_name(Tcl_Obj *name);
