/* Observes one top-level variable, with a trace and a change tracker. */
#include "script/variables/variable.h"

#include "script/supervision.h"
#include "script/variables/elements.h"
#include "script/watchdog.h"

#include <string.h>

enum { TRACED = TCL_GLOBAL_ONLY | TCL_TRACE_WRITES | TCL_TRACE_UNSETS };

static char *note_write(void *context, Tcl_Interp *interp, const char *name, const char *element, int flags)
{
    tr_variable *variable = context;
    variable->was_written = true;
    variable->writer = tr_running_handler(variable->script);
    if (flags & TCL_TRACE_DESTROYED)
        variable->is_traced = false;
    if (variable->on_write && !Tcl_InterpDeleted(interp))
        variable->on_write(variable);
    return NULL;
}

/* Tcl calls the newest trace first, and one that fails keeps the rest from hearing of a write that it does not undo. */
bool tr_variable_may_have_missed_a_write(const tr_variable *variable)
{
    return variable->is_traced && tr_is_traced_behind_another(variable->script, variable->name, note_write, variable);
}

static void remove_trace(tr_variable *variable)
{
    if (variable->is_traced)
        Tcl_UntraceVar2(variable->script->interp, Tcl_GetString(variable->name), NULL, TRACED, note_write, variable);
    variable->is_traced = false;
}

/* Tracing one that does not exist would half make it. */
static bool look_at(tr_variable *variable, Tcl_Obj *value)
{
    tr_script *script = variable->script;
    if (tr_variable_may_have_missed_a_write(variable))
        remove_trace(variable); /* so that it is compared, and then traced ahead of the script's own */
    Tcl_HashTable *elements = value ? NULL : tr_elements_of_array(script, variable->name);
    bool was_written = variable->was_written || !variable->is_traced || value != variable->address;
    bool has_changed = elements ? tr_tracker_follow_array(script, &variable->tracker, elements)
                                : tr_tracker_follow(script, &variable->tracker, value, was_written);
    has_changed |= variable->exists != (value || elements) || variable->is_array != (elements != NULL);
    variable->exists = value || elements;
    variable->is_array = elements != NULL;
    variable->address = value;
    variable->was_written = false;
    if (variable->exists && !variable->is_traced)
        variable->is_traced =
            Tcl_TraceVar2(script->interp, Tcl_GetString(variable->name), NULL, TRACED, note_write, variable) == TCL_OK;
    return has_changed;
}

static Tcl_Obj *value_of(const tr_variable *variable)
{
    return Tcl_ObjGetVar2(variable->script->interp, variable->name, NULL, TCL_GLOBAL_ONLY);
}

const char *tr_variable_name(Tcl_Obj *name)
{
    const char *text = Tcl_GetString(name);
    return text + (tr_starts_with(text, "::") ? 2 : 0);
}

void tr_variable_observe(tr_variable *variable, tr_script *script, Tcl_Obj *name)
{
    const char *text = tr_variable_name(name);
    Tcl_Obj *whole = tr_keep(Tcl_NewStringObj(text, (Tcl_Size)strcspn(text, "(")));
    tr_set_add(script->scopes.declared, whole);
    tr_drop(whole);
    /* A copy, since Tcl keeps in a name where it last found the variable. */
    *variable = (tr_variable){script, tr_keep(Tcl_NewStringObj(text, -1))};
    look_at(variable, value_of(variable));
}

void tr_variable_free(tr_variable *variable)
{
    remove_trace(variable);
    tr_tracker_free(&variable->tracker);
    tr_drop(variable->name);
}

bool tr_variable_refresh(tr_variable *variable)
{
    /* Reading it may set off a trace of the script's. */
    tr_script *script = variable->script;
    tr_origin origin = {.body = variable->name, .every_frame = true};
    tr_time_slice slice;
    if (!tr_watchdog_admits(script, origin))
        return false;
    tr_time_slice_begin(script, &slice, origin);
    /* Spelling out a value can crash Tcl. If the variable were blamed and disabled, it would never be stored again. */
    tr_blame_handler(script, variable->writer);
    variable->writer = 0;
    Tcl_Obj *value = value_of(variable);
    bool has_changed = !script->watchdog.overdue && look_at(variable, value);
    tr_time_slice_end(script, &slice, origin, value ? TCL_OK : TCL_ERROR);
    if (!value)
        Tcl_ResetResult(script->interp);
    return has_changed;
}
