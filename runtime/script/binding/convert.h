/* Between Tcl's values and Troupe's. Tcl's strings are not quite UTF-8, so all text crosses here. */
#pragma once

#include "scene/value.h"
#include "script/state.h"

/* Valid until the command in progress returns, or until tr_scratch_release. */
tr_text tr_text_of(tr_script *script, Tcl_Obj *object);
void tr_scratch_release(tr_script *script, size_t keep_count);

Tcl_Obj *tr_new_text(const tr_script *script, const char *utf8, size_t size);
Tcl_Obj *tr_new_string(const tr_script *script, const char *utf8);
Tcl_Obj *tr_new_lines(const tr_script *script, const char *utf8); /* as a list */
Tcl_Obj *tr_new_numbers(const double *numbers, int count);
Tcl_Obj *tr_new_node(tr_node node);

/* A worked-out point or direction, without the rounding noise. */
Tcl_Obj *tr_new_tidy_vector(tr_vec3 vector);

/* To compare with a keyword: its text, or "" for a number or list whose text would first have to be made. */
const char *tr_word_text(const tr_script *script, Tcl_Obj *object);

bool tr_number_of(const tr_script *script, Tcl_Obj *object, double *number);

/* `what` names the argument in the error. A vector or a colour may be one word, or spread over several. */
bool tr_value_of(tr_script *script, const tr_type *type, const char *what, Tcl_Obj *const *words, int count,
                 tr_value *value, tr_error *err);
Tcl_Obj *tr_new_value(const tr_script *script, const tr_type *type, const tr_value *value);

/* An object, or {x y z}. */
bool tr_line_point_of(tr_script *script, const char *what, Tcl_Obj *word, tr_line_point *point, tr_error *err);

/* A handle, a name, a path, or a @tag that exactly one object carries. With `err` NULL, misses are cheap. */
tr_node tr_node_of(tr_script *script, Tcl_Obj *object, tr_error *err);

/* The tag that the word asks for, without its @, or NULL if it is not of that form. */
const char *tr_tag_of(tr_script *script, Tcl_Obj *object);

/* Appends `, not "word"`, shortened if long. */
void tr_error_append_word(tr_script *script, tr_error *err, Tcl_Obj *word);
void tr_error_append_suggestion(tr_error *err, const char *suggestion);

/* Leaves the error in the interpreter, and returns TCL_ERROR. */
int tr_throw(tr_script *script, const tr_error *err);
