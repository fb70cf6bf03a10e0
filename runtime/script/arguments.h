/* Reads a command's words into its call, by its signature. */
#pragma once

#include "script/signature.h"

/* Either way, end with tr_call_free. */
bool tr_call_parse(tr_call *call, const tr_signature *signature, tr_list words);
void tr_call_free(tr_call *call, const tr_signature *signature);

/* NULL, with a suggestion in the error, if there is none. `signature` may be NULL. */
const tr_property *tr_property_of(tr_call *call, const tr_signature *signature, Tcl_Obj *word);
