/* What the operators and functions of `Vector` do to numbers and vectors. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

/* A number is in `v.x`, and the rest of `v` is then 0. */
typedef struct {
    bool is_vector;
    tr_vec3 v;
} tr_operand;

typedef struct {
    const char *name;
    int count; /* of operands */
    /* A letter for each operand: `n` for a number, `v` for a vector, `=` for the same kind as the others, or `?`. */
    const char *kinds;
    const char *needs; /* for the error when the kinds are wrong */
    int code;
} tr_vector_operator;

/* The one of that name with that many operands, else any of that name, else NULL. */
const tr_vector_operator *tr_vector_operator_named(const char *name, size_t size, int count);

/* Leaves the result, which is finite, in the first operand. */
bool tr_vector_operate(const tr_vector_operator *op, tr_operand *operands, tr_error *err);
