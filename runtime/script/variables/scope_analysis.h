/* Reads a script's text for what Tcl does not record: which variables are loop variables, and which a `global`
 * names. It looks into control structures; into procs only for their `global`s, and not into handlers. */
#pragma once

#include "script/state.h"

void tr_scope_analysis_init(tr_scope_analysis *scopes);
void tr_scope_analysis_add(tr_scope_analysis *scopes, Tcl_Obj *script_text);
void tr_scope_analysis_free(tr_scope_analysis *scopes);

bool tr_is_only_for_loops(const tr_scope_analysis *scopes, Tcl_Obj *name);

/* A parsed command's word, or NULL past the last. */
const Tcl_Token *tr_word_at(const Tcl_Parse *command, int index);

/* Whether that word is literally one of the choices, which have a space between each and the next. */
bool tr_parsed_word_is(const Tcl_Parse *command, int index, const char *choices);
