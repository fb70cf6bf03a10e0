/* The ranges, lengths and titles of axes, to and from Tcl. */
#pragma once

#include "script/binding/convert.h"

/* Both are for a type that has a `notation`. Text is in the script's scratch memory. */
bool tr_axes_value_of(tr_script *script, const tr_type *type, const char *what, Tcl_Obj *word, tr_value *value,
                      tr_error *err);
Tcl_Obj *tr_new_axes_value(const tr_script *script, const tr_type *type, const tr_value *value);
