/* Arithmetic on vectors. */
#include "script/binding/vector_expression.h"

static bool vector(tr_call *call)
{
    return tr_evaluate_vector(call, call->arg[0].word);
}

// clang-format off
const tr_command TR_VECTOR_COMMANDS[] = {
    {"Vector", vector, "expression:word", TR_QUERY,
     "Like `expr`, but for real numbers, so 1/2 is 0.5, and for `{x y z}` lists. Vectors add and subtract, and numbers "
     "multiply and divide them. Besides Tcl's functions on numbers it has `vec(x, y, z)`, `dot(a, b)`, `cross(a, b)`, "
     "`length(a)` and `unit(a)`.",
     "SetObject ball -at [Vector {[GetObjectPosition tank] + 3 * unit(vec(1, 1, 0))}]"},
    {0},
};
// clang-format on
