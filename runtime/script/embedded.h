/* What the rest of script/ needs to know of an embedding. There, the program's own level is no run: it steps the
 * frames as it waits, and is handed the faults of the runs. */
#pragma once

#include "script/embedding.h"
#include "script/state.h"

typedef struct tr_embedding {
    tr_embedder embedder;
    double clock; /* of the outer level, which may be a fraction of a frame behind the stage's */
    bool is_stepping, is_waiting;
    Tcl_InterpState fault; /* for the outer level to raise; or NULL */
} tr_embedding;

static inline bool tr_is_at_outer_level(const tr_script *script)
{
    return script->embedding && !script->embedding->is_stepping && !script->scheduler.current;
}

/* Steps until the scheduler clears `is_waiting`, or until a fault or StopMovie. Returns Tcl's code. */
int tr_embedding_wait(tr_script *script);

/* As a command ends with `code`: at the outer level, acts on StopMovie, and raises any fault. */
int tr_embedding_settle(tr_script *script, int code);

/* Keeps the interpreter's error. False if one is kept already. */
bool tr_embedding_hold_fault(tr_script *script, int code);

/* Reads the file that Tcl is evaluating, if that is new, for its loop variables and its lines. */
void tr_embedding_note_source(tr_script *script);
