/* The commands in an interpreter that is someone else's, as after `package require troupe`. */
#pragma once

#include "script/loader.h"

struct Tcl_Interp;

/* Whoever owns the stage. */
typedef struct {
    void *context;
    /* `importer` is the path that the package's index gave, and is borrowed for the call. */
    tr_loader (*make_loader)(void *context, const char *importer);
    void (*after_frame)(void *context);
    void (*close)(void *context); /* as the interpreter is deleted, once the script has let go of the stage */
} tr_embedder;

/* Gives the interpreter the commands and the package, and returns Tcl's code. If it fails, it has called `close`. */
int tr_embed(struct Tcl_Interp *interp, tr_stage *stage, tr_embedder embedder);

/* Leaves the error in the interpreter, and returns Tcl's code for one. */
int tr_refuse_embedding(struct Tcl_Interp *interp, const tr_error *err);
