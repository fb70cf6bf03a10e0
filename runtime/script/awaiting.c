/* Waiting, inside a command, for something that is asked about once a frame. */
#include "script/run.h"

typedef struct {
    tr_script *script;
    const tr_command *command;
    tr_awaited awaited;
} paused_call;

static void release(const tr_awaited *awaited)
{
    if (awaited->release)
        awaited->release(awaited->context);
}

static int after_pause(void *data[], Tcl_Interp *interp, int code)
{
    paused_call kept = *(paused_call *)data[0];
    free(data[0]);
    /* Deleting the interpreter winds up each paused run as if it had resumed. */
    if (code != TCL_OK || Tcl_InterpDeleted(interp)) {
        release(&kept.awaited);
        return code;
    }
    tr_script *script = kept.script;
    size_t scratch_count = script->scratch.count;
    tr_call call = {.script = script, .stage = script->stage, .world = script->stage->world, .command = kept.command};
    bool ok = tr_wait_until(&call, kept.awaited);
    tr_scratch_release(script, scratch_count);
    return !ok ? tr_throw_with_usage(&call) : call.waits ? tr_yield(script) : TCL_OK;
}

bool tr_wait_until(tr_call *call, tr_awaited awaited)
{
    bool is_over = awaited.is_over(awaited.context);
    if (!is_over && tr_wait(call, -1)) {
        paused_call kept = {call->script, call->command, awaited};
        Tcl_NRAddCallback(call->script->interp, after_pause, tr_copy(&kept, sizeof kept), NULL, NULL, NULL);
        return true;
    }
    Tcl_ResetResult(call->script->interp);
    bool ok = is_over && (!awaited.finish || awaited.finish(call, awaited.context));
    release(&awaited);
    return ok;
}
