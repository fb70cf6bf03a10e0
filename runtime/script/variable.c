#include "script/variable.h"

#include "script/watchdog.h"

#include <string.h>

/* The caller drops the result. NULL on failure. */
static Tcl_Obj *ask_about(Tcl_Interp *interp, const char *command, Tcl_Obj *name)
{
    Tcl_Obj *words[] = {tr_keep(Tcl_NewStringObj(command, -1)), name};
    bool ok = Tcl_EvalObjv(interp, 2, words, TCL_EVAL_GLOBAL) == TCL_OK;
    Tcl_Obj *result = ok ? tr_keep(Tcl_GetObjResult(interp)) : NULL;
    Tcl_ResetResult(interp);
    tr_drop(words[0]);
    return result;
}

/* A new look at it, to compare with or to replace the old. */
static tr_variable look_at(tr_script *script, Tcl_Obj *name)
{
    Tcl_Interp *interp = script->interp;
    tr_variable variable = {tr_keep(name), tr_keep(Tcl_ObjGetVar2(interp, name, NULL, TCL_GLOBAL_ONLY))};
    if (variable.value)
        return variable;
    Tcl_Obj *exists = ask_about(interp, "::tcl::array::exists", name);
    variable.is_array = exists && strcmp(Tcl_GetString(exists), "1") == 0;
    variable.value = variable.is_array ? ask_about(interp, "::tcl::array::get", name) : NULL;
    tr_drop(exists);
    return variable;
}

tr_variable tr_variable_observe(tr_script *script, Tcl_Obj *name)
{
    const char *text = Tcl_GetString(name);
    text += tr_starts_with(text, "::") ? 2 : 0;
    Tcl_Obj *whole = tr_keep(Tcl_NewStringObj(text, (Tcl_Size)strcspn(text, "(")));
    tr_set_add(script->outline.declared, whole);
    tr_replace(&script->sharing.globals, NULL);
    tr_drop(whole);
    /* A copy, since Tcl keeps in a name where it last found the variable. */
    return look_at(script, Tcl_NewStringObj(text, -1));
}

void tr_variable_free(tr_variable *variable)
{
    tr_drop(variable->name);
    tr_drop(variable->value);
}

static bool same_text(Tcl_Obj *a, Tcl_Obj *b)
{
    return a == b || (a && b && strcmp(Tcl_GetString(a), Tcl_GetString(b)) == 0);
}

static bool same_elements(tr_list a, tr_list b)
{
    for (Tcl_Size i = 0; a.count == b.count && i < a.count; i++)
        if (!same_text(a.items[i], b.items[i]))
            return false;
    return a.count == b.count;
}

bool tr_variable_refresh(tr_script *script, tr_variable *variable)
{
    /* Reading it may set off a trace of the script's. */
    tr_origin origin = {.body = variable->name, .every_frame = true};
    tr_stretch stretch;
    if (!tr_watchdog_admits(script, origin))
        return false;
    tr_stretch_begin(script, &stretch, origin);
    tr_variable now = look_at(script, variable->name);
    if (tr_stretch_end(script, &stretch, origin, now.value ? TCL_OK : TCL_ERROR)) {
        tr_variable_free(&now);
        return false;
    }
    bool same =
        now.is_array == variable->is_array && (now.is_array && now.value && variable->value
                                                   ? same_elements(tr_list_of(now.value), tr_list_of(variable->value))
                                                   : same_text(now.value, variable->value));
    tr_variable_free(variable);
    *variable = now;
    return !same;
}
