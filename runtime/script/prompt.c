/* Runs typed commands, each as a coroutine of its own. */
#include "script/prompt.h"

#include "script/run.h"
#include "script/time_checks.h"
#include "script/variables/scope_analysis.h"

#include <string.h>

void tr_prompt_check(tr_script *script)
{
    const tr_prompt_listener *listener = script->prompt.listener;
    if (!listener || !script->scheduler.current || script->unwinding || !listener->wants_stop(listener->context))
        return;
    script->prompt.was_stopped = true;
    tr_unwind(script);
}

void tr_prompt_listen(tr_script *script, const tr_prompt_listener *listener)
{
    script->prompt.listener = listener;
    tr_time_checks_update(script);
}

static void answer(tr_script *script, int code)
{
    const tr_prompt_listener *listener = script->prompt.listener;
    size_t scratch_count = script->scratch.count;
    const char *text = code == TCL_BREAK || code == TCL_CONTINUE
                           ? "break or continue was used outside a loop"
                           : tr_text_of(script, Tcl_GetObjResult(script->interp)).bytes;
    if (listener)
        listener->answer(listener->context, text, code != TCL_OK && code != TCL_RETURN);
    tr_scratch_release(script, scratch_count);
}

static int after_typed(void *data[], Tcl_Interp *interp, int code)
{
    tr_script *script = data[0];
    Tcl_Obj *coroutine = data[1];
    bool is_abandoned = !tr_set_has(script->prompt.runs, coroutine) || script->unwinding || Tcl_InterpDeleted(interp) ||
                        Tcl_LimitExceeded(interp);
    script->prompt.was_stopped |= Tcl_LimitExceeded(interp) != 0;
    Tcl_DictObjRemove(NULL, script->prompt.runs, coroutine);
    tr_drop(coroutine);
    if (is_abandoned)
        return code;
    answer(script, code);
    Tcl_ResetResult(interp);
    return TCL_OK;
}

static int typed_command(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    tr_script *script = context;
    if (count != 2) {
        Tcl_WrongNumArgs(interp, 1, words, "command");
        return TCL_ERROR;
    }
    Tcl_EvalObjv(interp, 1, &script->words[TR_WORD_INFO_COROUTINE], 0);
    Tcl_Obj *coroutine = tr_keep(Tcl_GetObjResult(interp));
    Tcl_ResetResult(interp);
    tr_set_add(script->prompt.runs, coroutine);
    Tcl_NRAddCallback(interp, after_typed, script, coroutine, NULL, NULL);
    return Tcl_NREvalObj(interp, words[1], 0);
}

static int typed_from_c(void *context, Tcl_Interp *interp, int count, Tcl_Obj *const words[])
{
    return Tcl_NRCallObjProc(interp, typed_command, context, count, words);
}

/* The scheduler passes over a run whose coroutine has gone. */
static void abandon_waiting_runs(tr_script *script)
{
    Tcl_Obj *runs = script->prompt.runs;
    script->prompt.runs = tr_keep(Tcl_NewDictObj());
    tr_list coroutines = tr_list_of(runs);
    for (Tcl_Size i = 0; i < coroutines.count; i += 2)
        Tcl_DeleteCommand(script->interp, Tcl_GetString(coroutines.items[i]));
    tr_drop(runs);
    Tcl_ResetResult(script->interp);
}

bool tr_prompt_run(tr_script *script, const char *command)
{
    if (strcmp(command, TR_STOP_TYPED_COMMANDS) == 0) {
        abandon_waiting_runs(script);
        return true;
    }
    Tcl_Obj *words[] = {Tcl_NewStringObj("::troupe::Typed", -1), tr_new_string(script, command)};
    Tcl_Obj *call = tr_keep(Tcl_NewListObj(2, words));
    tr_error unreachable; /* no run is in progress, so none can be nested too deeply */
    /* Its loop variables and `global`s count as those of a file's top level do. */
    tr_scope_analysis_add(&script->scopes, words[1]);
    script->prompt.is_used = true;
    script->prompt.was_stopped = false;
    tr_cause_take_input(script, 0);
    tr_run_start(script, call, (tr_origin){.body = words[1]}, &unreachable);
    script->cause = (tr_cause){TR_CAUSE_UNKNOWN};
    tr_drop(call);
    return !script->prompt.was_stopped;
}

bool tr_prompt_is_busy(const tr_script *script)
{
    return script->scheduler.current != NULL;
}

size_t tr_prompt_waiting_count(const tr_script *script)
{
    Tcl_Size count = 0;
    Tcl_DictObjSize(NULL, script->prompt.runs, &count);
    return (size_t)count;
}

bool tr_prompt_is_complete(const char *command)
{
    return Tcl_CommandComplete(command);
}

void tr_prompt_tell_fault(const tr_script *script, const char *place, const char *message)
{
    const tr_prompt_listener *listener = script->prompt.listener;
    char *text = tr_format("%s: %s", place, message);
    if (listener)
        listener->fault(listener->context, text);
    free(text);
}

void tr_prompt_install(tr_script *script)
{
    script->prompt.runs = tr_keep(Tcl_NewDictObj());
    Tcl_NRCreateCommand(script->interp, "::troupe::Typed", typed_from_c, typed_command, script, NULL);
}

void tr_prompt_free(tr_script *script)
{
    tr_drop(script->prompt.runs);
}
