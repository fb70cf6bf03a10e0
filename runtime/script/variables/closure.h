/* A handler's or spawned script's body, with the variables that it sees. It shares the top level's, takes copies of
 * the loop variables and locals around its declaration, and keeps everything else to each run. */
#pragma once

#include "script/state.h"

typedef struct {
    Tcl_Obj *body;
    Tcl_Obj *declaration; /* the command that gave the body, as written */
    Tcl_Obj *names;       /* the fields, then the copies */
    Tcl_Obj *copies;      /* their values */
    Tcl_Obj *arrays;      /* the set of copies that are arrays */
    Tcl_Obj *namespace;
    Tcl_Obj *lambda; /* NULL until it first runs */
} tr_closure;

/* Takes its copies from the frame that is calling. `fields` is a list, or NULL. */
tr_closure tr_closure_make(tr_script *script, Tcl_Obj *fields, Tcl_Obj *body);
void tr_closure_free(tr_closure *closure);

/* A new command, for tr_run_start, that runs the body with these values for its fields. */
Tcl_Obj *tr_closure_command(tr_script *script, tr_closure *closure, Tcl_Obj *const *field_values, int field_count);

/* The innermost that is written in a file, or failing that the innermost. The caller drops it. */
Tcl_Obj *tr_command_in_progress(tr_script *script);

void tr_sharing_free(tr_sharing *sharing);
