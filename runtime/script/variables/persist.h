/* Variables that outlive the script. An array is stored as a list of names and values, under its name followed by `()`.
 */
#pragma once

#include "script/binding/command.h"

/* The command `Persist`. */
bool tr_declare_persistent(tr_call *call);

/* As the current run begins to wait: finds whether it has changed an array's element through `upvar`. */
void tr_persistents_note_wait(tr_script *script);

void tr_persistents_free(tr_script *script);

/* Whether Persist gave the variable a stored value, and nothing has set it since; or gave one to that element's array.
 */
bool tr_was_recalled(const tr_script *script, Tcl_Obj *name);
