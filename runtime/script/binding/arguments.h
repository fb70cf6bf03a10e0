/* Reads a command's words into its call, by its signature. */
#pragma once

#include "script/binding/signature.h"

/* Either way, end with tr_call_free. */
bool tr_call_parse(tr_call *call, const tr_signature *signature, tr_list words);
void tr_call_free(tr_call *call, const tr_signature *signature);

/* NULL, with a suggestion in the error, if there is none. `signature` may be NULL. */
const tr_property *tr_property_of(tr_call *call, const tr_signature *signature, Tcl_Obj *word);

/* Reads an argument of the type `word` as one of the type `objects`. */
bool tr_read_objects(tr_call *call, tr_argument *arg);

/* A list of points, nested or flat. Valid until the command returns; NULL on failure. */
const tr_vec3 *tr_points_of(tr_call *call, Tcl_Obj *word, size_t *count);

/* For an argument of the type `spot`. */
static inline tr_spot tr_spot_of(const tr_argument *arg)
{
    return arg->nodes.count ? (tr_spot){arg->value.node} : (tr_spot){TR_WORLD, arg->value.vector};
}
