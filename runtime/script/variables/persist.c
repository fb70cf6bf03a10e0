/* The command `Persist`: recalls variables from the store, and saves their changes. */
#include "script/variables/persist.h"

#include "script/fault.h"
#include "script/variables/closure.h"
#include "script/variables/elements.h"
#include "script/variables/variable.h"
#include "script/watchdog.h"

#include <string.h>

enum { LONGEST_PERSIST_NAME = 200, MOST_MEGABYTES = 16 };

typedef struct tr_persistent {
    tr_variable variable; /* first, so that it leads here */
    char *key;
    bool is_array;
    Tcl_Obj *by_default, *declaration;
    uint64_t recalled;     /* a digest of what was stored when it was declared */
    uint64_t next_look;    /* a frame */
    bool has_been_written; /* by the script, ever */
    bool is_unsaved;
    bool is_in_trouble; /* and has been reported */
} persistent;

static bool is_declared(const tr_script *script, const char *name)
{
    TR_EACH (each, script->persistents)
        if (strcmp(Tcl_GetString((*each)->variable.name), name) == 0)
            return true;
    return false;
}

static void free_persistent(persistent *kept)
{
    tr_variable_free(&kept->variable);
    free(kept->key);
    tr_drop(kept->by_default);
    tr_drop(kept->declaration);
    free(kept);
}

static void note_write(tr_variable *variable)
{
    persistent *kept = (persistent *)variable;
    kept->has_been_written = true;
    tr_run_note_stored_change(variable->script, kept->key);
}

static bool refresh(persistent *kept)
{
    bool has_changed = tr_variable_refresh(&kept->variable);
    kept->is_unsaved |= has_changed;
    kept->has_been_written |= has_changed;
    return has_changed;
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

static tr_text stored_value(const tr_script *script, const persistent *kept)
{
    const tr_stage_store *store = &script->stage->store;
    tr_text stored = {0};
    stored.bytes = store->recall ? store->recall(store->context, kept->key, &stored.size) : NULL;
    return stored;
}

static uint64_t digest_of(tr_text stored)
{
    return stored.bytes ? tr_hash_bytes(stored.bytes, stored.size) | 1 : 0;
}

static bool recall(tr_script *script, persistent *kept, tr_text stored, tr_error *err)
{
    kept->recalled = digest_of(stored);
    kept->variable.on_write = NULL;
    Tcl_Obj *value = tr_keep(stored.bytes ? tr_new_text(script, stored.bytes, stored.size) : kept->by_default);
    script->ties.is_recalling = stored.bytes != NULL;
    bool ok = assign(script, kept, value, err);
    script->ties.is_recalling = false;
    tr_drop(value);
    kept->variable.on_write = note_write;
    /* An array's elements may have come back in another order, so its next change is given whole. */
    kept->variable.tracker.keeps_splices = kept->is_unsaved = false;
    tr_variable_refresh(&kept->variable);
    return ok;
}

/* Outside any run. */
static void recall_or_report(tr_script *script, persistent *kept, tr_text stored)
{
    size_t scratch_count = script->scratch.count;
    tr_origin origin = {.body = kept->declaration};
    tr_time_slice slice; /* setting it may run a trace */
    tr_error err;
    tr_time_slice_begin(script, &slice, origin);
    if (!recall(script, kept, stored, &err))
        tr_report_at(script, kept->declaration, err.message);
    tr_time_slice_end(script, &slice, origin, TCL_ERROR);
    tr_scratch_release(script, scratch_count);
}

/* So that a proc or a handler can use it straight away, unless it has a variable of that name already. */
static void link_to_caller(Tcl_Interp *interp, const char *name)
{
    if (!strstr(name, "::"))
        Tcl_UpVar2(interp, "#0", name, NULL, name, 0);
    Tcl_ResetResult(interp);
}

static bool declare(tr_call *call)
{
    tr_script *script = call->script;
    persistent *kept = TR_NEW(persistent);
    tr_variable_observe(&kept->variable, script, call->arg[0].word);
    kept->is_array = call->arg[2].word ? call->arg[2].value.flag : kept->variable.is_array;
    kept->key = tr_format("%s%s", tr_text_of(script, kept->variable.name).bytes, kept->is_array ? "()" : "");
    kept->by_default = tr_keep(call->arg[1].word);
    kept->declaration = tr_command_in_progress(script);
    bool ok = recall(script, kept, stored_value(script, kept), &call->err);
    if (ok && kept->is_array)
        TR_PUSH(script->persistent_arrays, kept);
    if (ok)
        TR_PUSH(script->persistents, kept);
    else
        free_persistent(kept);
    return ok;
}

bool tr_declare_persistent(tr_call *call)
{
    tr_script *script = call->script;
    tr_text name = call->arg[0].value.text;
    if (!name.size || name.size > LONGEST_PERSIST_NAME || strcspn(name.bytes, "()") != name.size)
        return tr_fail(&call->err, TR_NAME, "the name must be a whole variable's, of up to %d bytes",
                       LONGEST_PERSIST_NAME);
    if (!is_declared(script, tr_variable_name(call->arg[0].word)) && !declare(call))
        return false;
    link_to_caller(script->interp, tr_variable_name(call->arg[0].word));
    return true;
}

bool tr_was_recalled(const tr_script *script, Tcl_Obj *name)
{
    const char *text = Tcl_GetString(name);
    size_t length = strcspn(text, "(");
    TR_EACH (each, script->persistents) {
        const char *declared = Tcl_GetString((*each)->variable.name);
        if (strncmp(declared, text, length) == 0 && !declared[length])
            return (*each)->recalled && ((*each)->is_array || !(*each)->has_been_written);
    }
    return false;
}

/* After a traced write, a change may be another run's. */
void tr_persistents_note_wait(tr_script *script)
{
    for (size_t i = 0; i < script->persistent_arrays.count; i++) {
        persistent *kept = script->persistent_arrays.items[i];
        const Tcl_HashTable *elements =
            kept->variable.was_written ? NULL : tr_elements_of_array(script, kept->variable.name);
        if (elements && tr_tracker_is_behind(&kept->variable.tracker, elements) && refresh(kept))
            tr_run_note_stored_change(script, kept->key);
    }
}

/* A trace that the script adds and removes within one frame leaves no sign, so now and then each is looked at anyway.
 */
static bool is_to_be_looked_at(const tr_script *script, persistent *kept)
{
    enum { FRAMES_BETWEEN_LOOKS = 16 };
    const tr_variable *variable = &kept->variable;
    if (variable->is_traced && !variable->was_written && !variable->is_array &&
        script->stage->frame < kept->next_look && !tr_variable_may_have_missed_a_write(variable))
        return false;
    kept->next_look = script->stage->frame + FRAMES_BETWEEN_LOOKS;
    return true;
}

static bool check_storable(const persistent *kept, tr_error *err)
{
    const tr_variable *variable = &kept->variable;
    if (variable->exists && variable->is_array != kept->is_array)
        return tr_fail(err, TR_VALUE, "it %s an array; declare it with -array %d",
                       kept->is_array ? "is no longer" : "has become", !kept->is_array);
    return variable->tracker.text.size <= (size_t)MOST_MEGABYTES << 20 ||
           tr_fail(err, TR_LIMIT, "it has grown to %zu bytes, and the limit is %d MiB", variable->tracker.text.size,
                   MOST_MEGABYTES);
}

static bool check_or_report(tr_script *script, persistent *kept)
{
    tr_error err;
    bool ok = check_storable(kept, &err);
    if (!ok && !kept->is_in_trouble) {
        tr_error_prepend(
            &err,
            "Persist: \"%s\" cannot be stored, so its change is undone, with all made in that frame: ", kept->key);
        tr_report_at(script, kept->declaration, err.message);
    }
    kept->is_in_trouble = !ok;
    return ok;
}

static void store(tr_script *script, persistent *kept)
{
    const tr_stage_store *store = &script->stage->store;
    tr_change_tracker *tracker = &kept->variable.tracker;
    size_t scratch_count = script->scratch.count;
    if (!kept->variable.exists) {
        tr_text text = kept->is_array ? (tr_text){""} : tr_text_of(script, kept->by_default);
        store->remember(store->context, kept->key, text.bytes, text.size);
    } else if (tracker->keeps_splices) {
        store->amend(store->context, kept->key, &tracker->splices);
    } else {
        tr_buffer text = {0};
        tr_rope_read(&tracker->text, 0, tracker->text.size, &text);
        store->remember(store->context, kept->key, text.items, text.count);
        free(text.items);
    }
    tr_scratch_release(script, scratch_count);
    tr_splices_free(&tracker->splices);
    tracker->keeps_splices = kept->variable.exists && store->amend;
    kept->is_unsaved = false;
}

/* A trace of the script's may declare another variable, so loops over `persistents` go by index. */
bool tr_script_save(tr_script *script)
{
    if (!script->stage->store.remember)
        return true;
    bool ok = true;
    for (size_t i = 0; i < script->persistents.count; i++) {
        persistent *kept = script->persistents.items[i];
        if (is_to_be_looked_at(script, kept))
            refresh(kept);
        ok &= !kept->is_unsaved || check_or_report(script, kept);
    }
    for (size_t i = 0; i < script->persistents.count; i++) {
        persistent *kept = script->persistents.items[i];
        if (kept->is_unsaved && ok)
            store(script, kept);
        else if (kept->is_unsaved)
            recall_or_report(script, kept, stored_value(script, kept));
    }
    return ok;
}

static bool is_outdated(const persistent *kept, tr_text stored)
{
    return stored.bytes && digest_of(stored) != kept->recalled;
}

void tr_script_recall(tr_script *script)
{
    for (size_t i = 0; i < script->persistents.count; i++) {
        persistent *kept = script->persistents.items[i];
        tr_text stored = stored_value(script, kept);
        if (is_outdated(kept, stored))
            recall_or_report(script, kept, stored);
    }
}

bool tr_script_has_write_conflict(tr_script *script)
{
    for (size_t i = 0; i < script->persistents.count; i++) {
        persistent *kept = script->persistents.items[i];
        refresh(kept);
        if (kept->has_been_written && is_outdated(kept, stored_value(script, kept)))
            return true;
    }
    return false;
}

void tr_persistents_free(tr_script *script)
{
    TR_EACH (each, script->persistents)
        free_persistent(*each);
    free(script->persistents.items);
    free(script->persistent_arrays.items);
    script->persistents.count = script->persistent_arrays.count = 0;
}
