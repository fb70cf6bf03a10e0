/* The operators and functions of `expr`, in C, for formulas that are evaluated thousands of times a frame. */
#pragma once

#include "base/text.h"

/* Whole numbers are told apart because `expr` divides them differently. NaN stands for an error. */
typedef struct {
    double number;
    bool is_whole;
    bool is_quiet; /* the NaN that sqrt gives, which `expr` will still compare */
} tr_scalar;

/* Its operands are in `v`, the last first. */
typedef tr_scalar tr_scalar_function(const tr_scalar *v, int count);

typedef struct {
    const char *name;
    int count;                 /* of its operands; -1 for one or more */
    tr_scalar_function *apply; /* or NULL for one of these two: */
    double (*unary)(double), (*binary)(double, double);
    bool is_lazy; /* an error in an operand that it does not need is no error */
    bool compares;
    bool needs_whole; /* it fails for any other number */
} tr_scalar_operator;

/* The one that takes `count` operands, or else any of that name, or else NULL. */
const tr_scalar_operator *tr_scalar_operator_named(const char *name, int count);

void tr_suggest_scalar_function(tr_suggestion *suggestion);

tr_scalar tr_scalar_operate(const tr_scalar_operator *op, const tr_scalar *v, int count);
