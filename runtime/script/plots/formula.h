/* A plot's formula: an `expr` in its own variables, such as $x, and the script's. Arithmetic is compiled, and evaluated
 * in C. Tcl evaluates any other formula, unless the script is hosted without --trust, which refuses it. */
#pragma once

#include "script/variables/closure.h"

/* Tcl's parser recurses for each command and array index in a formula, so those have a limit of their own. */
enum { TR_MAX_FORMULA_LENGTH = 20000, TR_MAX_FORMULA_SUBSTITUTIONS = 500 };

bool tr_allows_only_arithmetic(const tr_script *script);

typedef struct tr_plot_formula tr_plot_formula;

/* `own` has a letter for each of its own variables, up to three, and must outlive it. It takes copies of the loop
 * variables around the command in progress, and of the locals for which the top level has no variable. Where no
 * command gave the text, it keeps the copies of the `earlier` formula that it replaces; else that is NULL. NULL on
 * failure. */
tr_plot_formula *tr_plot_formula_compile(tr_script *script, Tcl_Obj *text, const char *own,
                                         const tr_plot_formula *earlier, tr_error *err);
void tr_plot_formula_free(tr_plot_formula *formula);

/* How many operators and operands it has. */
size_t tr_plot_formula_length(const tr_plot_formula *formula);

/* The command that gave it, as written. Borrowed. */
Tcl_Obj *tr_plot_formula_declaration(const tr_plot_formula *formula);

/* Reads the script's variables, for the evaluations that follow. Gives a digest of their values. */
uint64_t tr_plot_formula_read_variables(tr_plot_formula *formula);

/* `at` has the values of its own variables, in order. NaN where it fails. */
double tr_plot_formula_evaluate(tr_plot_formula *formula, tr_vec3 at);

/* False if, since its variables were read, it has failed for a reason other than arithmetic and given no number. */
bool tr_plot_formula_check(const tr_plot_formula *formula, tr_error *err);

/* Finds the mistakes that need no variables to tell. It leaves unknown functions to the caller. */
bool tr_check_formula_text(tr_script *script, Tcl_Obj *text, const char *own, tr_error *err);
