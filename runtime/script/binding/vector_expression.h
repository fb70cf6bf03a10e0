/* Expressions of real numbers and {x y z} lists, for the command `Vector`. */
#pragma once

#include "script/binding/command.h"

/* Sets the call's result. An error in a variable, command or function that the expression names is passed on as it
 * is, once the call has returned. */
bool tr_evaluate_vector(tr_call *call, Tcl_Obj *expression);

/* Whether an operator token of Tcl_ParseExpr's may be used, with the operands that it has. Any unknown function is
 * taken to be Tcl's. */
bool tr_check_vector_operator(const Tcl_Token *token, bool *is_tcl_function, tr_error *err);
