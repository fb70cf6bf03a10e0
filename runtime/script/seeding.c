#include "script/seeding.h"

#include "stage/input_event.h"

bool tr_seed_random(tr_script *script, uint64_t seed)
{
    /* Mixed first, or neighbouring seeds would begin with nearly the same numbers. */
    char *seeding = tr_format("::tcl::mathfunc::srand %u", (unsigned)(tr_hash_number(seed + 1) % 0x7ffffffe) + 1);
    bool ok = Tcl_EvalEx(script->interp, seeding, -1, TCL_EVAL_GLOBAL) == TCL_OK;
    free(seeding);
    return ok;
}

void tr_reseed_random(tr_script *script)
{
    const tr_stage_store *store = &script->stage->store;
    size_t size;
    const char *seed = store->recall && !script->seed ? store->recall(store->context, TR_FRESH_SEED, &size) : NULL;
    if (!seed)
        return;
    tr_seed_random(script, strtoull(seed, NULL, 10));
    Tcl_ResetResult(script->interp);
}
