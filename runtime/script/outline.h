/* Reads a script's text for what Tcl does not record: which variables are loop variables, and which a `global`
 * names. It looks into control structures, and not into procs or handlers. */
#pragma once

#include "script/state.h"

void tr_outline_init(tr_outline *outline);
void tr_outline_add(tr_outline *outline, Tcl_Obj *script_text);
void tr_outline_free(tr_outline *outline);

/* A parsed command's word, or NULL past the last. */
const Tcl_Token *tr_word_at(const Tcl_Parse *command, int index);
