#include "script/persist.h"

#include "script/closure.h"
#include "script/fault.h"
#include "script/variable.h"
#include "script/watchdog.h"

#include <string.h>

enum { LONGEST_NAME = 200, MOST_MEGABYTES = 16 };

typedef struct tr_persistent {
    tr_variable variable;
    char *key;
    bool is_array;
    Tcl_Obj *when_unset, *declaration;
    uint64_t recalled;  /* a digest of what was stored when it was declared */
    bool is_in_trouble; /* and has been reported */
} persistent;

static bool is_declared(const tr_script *script, Tcl_Obj *name)
{
    TR_EACH (each, script->persistents)
        if (strcmp(Tcl_GetString((*each)->variable.name), Tcl_GetString(name)) == 0)
            return true;
    return false;
}

static void free_persistent(persistent *kept)
{
    tr_variable_free(&kept->variable);
    free(kept->key);
    tr_drop(kept->when_unset);
    tr_drop(kept->declaration);
    free(kept);
}

static bool is_pairs(Tcl_Obj *value)
{
    Tcl_Size count;
    return Tcl_ListObjLength(NULL, value, &count) == TCL_OK && count % 2 == 0;
}

static bool assign(tr_script *script, const persistent *kept, Tcl_Obj *value, tr_error *err)
{
    Tcl_Interp *interp = script->interp;
    Tcl_Obj *name = kept->variable.name;
    if (kept->is_array && !is_pairs(value))
        return tr_fail(err, TR_VALUE, "an array's value must be a list of names and values");
    if (kept->is_array || kept->variable.is_array)
        Tcl_UnsetVar2(interp, Tcl_GetString(name), NULL, TCL_GLOBAL_ONLY);
    Tcl_Obj *words[] = {tr_keep(Tcl_NewStringObj(kept->is_array ? "::tcl::array::set" : "::set", -1)), name, value};
    bool ok = Tcl_EvalObjv(interp, 3, words, TCL_EVAL_GLOBAL) == TCL_OK;
    tr_drop(words[0]);
    return ok || tr_fail(err, TR_NAME, "%.300s", tr_text_of(script, Tcl_GetObjResult(interp)).bytes);
}

/* With no default, only a value that has been stored since the last time is taken. */
static bool recall(tr_script *script, persistent *kept, Tcl_Obj *by_default, tr_error *err)
{
    const tr_audience *audience = &script->stage->audience;
    size_t size = 0;
    const char *stored = audience->recall ? audience->recall(audience->context, kept->key, &size) : NULL;
    uint64_t digest = stored ? tr_hash_bytes(stored, size) | 1 : 0;
    if (!by_default && (!stored || digest == kept->recalled))
        return true;
    kept->recalled = digest;
    Tcl_Obj *value = tr_keep(stored ? tr_new_text(script, stored, size) : by_default);
    bool ok = assign(script, kept, value, err);
    tr_drop(value);
    tr_variable_refresh(script, &kept->variable);
    return ok;
}

/* So that a proc or a handler can use it straight away, unless it has a variable of that name already. */
static void link_to_caller(Tcl_Interp *interp, Tcl_Obj *name)
{
    if (!strstr(Tcl_GetString(name), "::"))
        Tcl_UpVar2(interp, "#0", Tcl_GetString(name), NULL, Tcl_GetString(name), 0);
    Tcl_ResetResult(interp);
}

bool tr_declare_persistent(tr_call *call)
{
    tr_script *script = call->script;
    tr_text name = call->arg[0].value.text;
    if (!name.size || name.size > LONGEST_NAME || strcspn(name.bytes, "()") != name.size)
        return tr_fail(&call->err, TR_NAME, "the name must be a whole variable's, of up to %d bytes", LONGEST_NAME);
    persistent *kept = TR_NEW(persistent);
    kept->variable = tr_variable_observe(script, call->arg[0].word);
    kept->is_array = call->arg[2].word ? call->arg[2].value.flag : kept->variable.is_array;
    kept->key = tr_format("%s%s", tr_text_of(script, kept->variable.name).bytes, kept->is_array ? "()" : "");
    kept->when_unset = tr_keep(kept->is_array ? Tcl_NewObj() : call->arg[1].word);
    kept->declaration = tr_command_in_progress(script);
    bool is_new = !is_declared(script, kept->variable.name),
         ok = !is_new || recall(script, kept, call->arg[1].word, &call->err);
    if (ok)
        link_to_caller(script->interp, kept->variable.name);
    if (ok && is_new)
        TR_PUSH(script->persistents, kept);
    else
        free_persistent(kept);
    return ok;
}

static bool check_storable(const persistent *kept, size_t size, tr_error *err)
{
    if (kept->variable.value && kept->variable.is_array != kept->is_array)
        return tr_fail(err, TR_VALUE, "it %s an array; declare it with -array %d",
                       kept->is_array ? "is no longer" : "has become", !kept->is_array);
    return size <= (size_t)MOST_MEGABYTES << 20 ||
           tr_fail(err, TR_LIMIT, "it has grown to %zu bytes, and the limit is %d MiB", size, MOST_MEGABYTES);
}

static void store(tr_script *script, persistent *kept)
{
    const tr_audience *audience = &script->stage->audience;
    size_t scratch_count = script->scratch.count;
    tr_text text = tr_text_of(script, kept->variable.value ? kept->variable.value : kept->when_unset);
    tr_error err;
    bool ok = check_storable(kept, text.size, &err);
    if (ok) {
        audience->remember(audience->context, kept->key, text.bytes, text.size);
    } else if (!kept->is_in_trouble) {
        tr_error_prepend(&err, "Persist: \"%s\" is not being stored: ", kept->key);
        tr_report_at(script, kept->declaration, err.message);
    }
    kept->is_in_trouble = !ok;
    tr_scratch_release(script, scratch_count);
}

void tr_script_save(tr_script *script)
{
    for (size_t i = 0; script->stage->audience.remember && i < script->persistents.count; i++)
        if (tr_variable_refresh(script, &script->persistents.items[i]->variable))
            store(script, script->persistents.items[i]);
}

void tr_script_recall(tr_script *script)
{
    size_t scratch_count = script->scratch.count;
    for (size_t i = 0; i < script->persistents.count; i++) {
        persistent *kept = script->persistents.items[i];
        tr_origin origin = {.body = kept->declaration};
        tr_stretch stretch; /* setting it may run a trace */
        tr_error err;
        tr_stretch_begin(script, &stretch, origin);
        if (!recall(script, kept, NULL, &err))
            tr_report_at(script, kept->declaration, err.message);
        tr_stretch_end(script, &stretch, origin, TCL_ERROR);
    }
    tr_scratch_release(script, scratch_count);
}

void tr_persistents_free(tr_script *script)
{
    TR_EACH (each, script->persistents)
        free_persistent(*each);
    free(script->persistents.items);
}
