/* The command `Watch`. */
#include "script/variables/watch.h"

#include "script/run.h"
#include "script/variables/closure.h"
#include "script/variables/variable.h"

typedef struct tr_watch {
    tr_variable variable;
    tr_closure closure;
    bool is_due;
    uint64_t last_pass;
} watch;

static bool run(tr_script *script, watch *each, tr_error *err)
{
    return tr_run_start(script, tr_closure_command(script, &each->closure, NULL, 0),
                        (tr_origin){each->closure.body, each->closure.declaration, .every_frame = true}, err);
}

bool tr_declare_watch(tr_call *call)
{
    tr_script *script = call->script;
    if (!call->arg[0].value.text.size)
        return tr_fail(&call->err, TR_NAME, "the variable's name is empty");
    watch *added = TR_NEW(watch);
    tr_variable_observe(&added->variable, script, call->arg[0].word);
    added->closure = tr_closure_make(script, NULL, call->arg[1].word);
    TR_PUSH(script->watches.all, added);
    return run(script, added, &call->err);
}

/* Each runs once in a pass at most, so that one which changes its own variable cannot hold up the frame. */
static bool run_those_due(tr_script *script)
{
    tr_watches *watches = &script->watches;
    bool any_ran = watches->any_is_due = false;
    for (size_t i = 0, count = watches->all.count; i < count && !script->stage->halted; i++) {
        watch *each = watches->all.items[i];
        each->is_due |= tr_variable_refresh(&each->variable);
        if (each->is_due && each->last_pass != watches->pass) {
            tr_error unreachable;
            each->is_due = false;
            each->last_pass = watches->pass;
            any_ran = run(script, each, &unreachable);
        }
        watches->any_is_due |= each->is_due;
    }
    return any_ran;
}

void tr_watches_run_due(tr_script *script)
{
    tr_watches *watches = &script->watches;
    watches->pass++;
    /* One may change what an earlier one watches. */
    for (size_t passes = watches->all.count + 1; passes && run_those_due(script); passes--)
        continue;
}

void tr_watches_free(tr_script *script)
{
    TR_EACH (each, script->watches.all) {
        tr_variable_free(&(*each)->variable);
        tr_closure_free(&(*each)->closure);
        free(*each);
    }
    free(script->watches.all.items);
    script->watches = (tr_watches){0};
}
