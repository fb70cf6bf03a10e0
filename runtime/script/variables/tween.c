/* These tweens are kept apart from the stage's motions, because writing a variable may set off a trace, and so any
 * command at all. For the same reason a tween that ends is only marked, and is freed in a later frame. */
#include "script/variables/tween.h"

#include "script/binding/timed.h"
#include "script/fault.h"
#include "script/variables/variable.h"
#include "script/watchdog.h"

#include <string.h>

typedef struct tr_variable_tween {
    tr_link link; /* by name */
    Tcl_Obj *name, *from, *to;
    Tcl_Obj *written; /* what it last left in the variable */
    double *numbers;  /* `count` of `from`, then `count` of `to` */
    size_t count;
    tr_timing timing;
    tr_ticket ticket;
    tr_cause cause;
    bool is_over;
} tween;

static void free_tween(tween *t)
{
    tr_drop(t->name);
    tr_drop(t->from);
    tr_drop(t->to);
    tr_drop(t->written);
    free(t->numbers);
    free(t);
}

static bool same_text(Tcl_Obj *a, Tcl_Obj *b)
{
    return a == b || strcmp(Tcl_GetString(a), Tcl_GetString(b)) == 0;
}

static uint64_t hash_of(Tcl_Obj *name)
{
    const char *text = Tcl_GetString(name);
    return tr_hash_bytes(text, strlen(text));
}

static void retire(tr_script *script, tween *t, bool early)
{
    if (t->is_over)
        return;
    t->is_over = true;
    tr_table_remove(&script->tweens.by_name, &t->link);
    if (t->ticket.awaited)
        TR_PUSH(script->stage->endings,
                (tr_ending){t->ticket.number, early ? script->stage->time : tr_timing_end(&t->timing), early});
}

/* The two ends are as the script wrote them, so a whole number stays whole. */
static Tcl_Obj *value_at(const tween *t, double time)
{
    double share = tr_timing_progress(&t->timing, time).share;
    if (share == 0 || share == 1)
        return share == 0 ? t->from : t->to;
    const double *from = t->numbers, *to = from + t->count;
    if (t->count == 1)
        return Tcl_NewDoubleObj(*from + (*to - *from) * share);
    Tcl_Obj *list = Tcl_NewListObj((Tcl_Size)t->count, NULL);
    for (size_t i = 0; i < t->count; i++)
        tr_append(list, Tcl_NewDoubleObj(from[i] + (to[i] - from[i]) * share));
    return list;
}

/* Ends the tween instead, if something else has set or unset the variable. Gives Tcl's code. */
static int write_value(tr_script *script, tween *t, double time)
{
    Tcl_Obj *found = Tcl_ObjGetVar2(script->interp, t->name, NULL, TCL_GLOBAL_ONLY);
    if (!found || !same_text(found, t->written))
        retire(script, t, true);
    if (t->is_over)
        return TCL_OK;
    Tcl_Obj *value = tr_keep(value_at(t, time));
    Tcl_Obj *written = Tcl_ObjSetVar2(script->interp, t->name, NULL, value, TCL_GLOBAL_ONLY | TCL_LEAVE_ERR_MSG);
    tr_replace(&t->written, written ? written : value);
    tr_drop(value);
    return written ? TCL_OK : TCL_ERROR;
}

static void apply(tr_script *script, tween *t, double time)
{
    tr_origin origin = {.body = t->name, .every_frame = true};
    if (!tr_watchdog_admits(script, origin)) {
        retire(script, t, true);
        return;
    }
    tr_cause outer_cause = script->cause;
    script->cause = t->cause;
    tr_time_slice slice;
    tr_time_slice_begin(script, &slice, origin);
    int code = write_value(script, t, time);
    if (!tr_time_slice_end(script, &slice, origin, code) && code != TCL_OK && !script->unwinding)
        tr_report_fault(script, code, origin);
    script->cause = outer_cause;
    Tcl_ResetResult(script->interp);
    if (code != TCL_OK)
        retire(script, t, true);
}

void tr_variable_tweens_catch_up(tr_script *script)
{
    tr_variable_tweens *tweens = &script->tweens;
    if (tweens->is_advancing)
        return;
    tweens->is_advancing = true;
    /* Not those that a trace starts meanwhile, of which there may be no end. */
    for (size_t end = tweens->all.count; tweens->caught_up < end && !script->stage->halted; tweens->caught_up++) {
        tween *t = tweens->all.items[tweens->caught_up];
        if (!t->is_over)
            apply(script, t, script->stage->time);
        if (tr_timing_is_over(&t->timing, script->stage->time))
            retire(script, t, false);
    }
    tweens->is_advancing = false;
}

void tr_variable_tweens_advance(tr_script *script)
{
    tr_variable_tweens *tweens = &script->tweens;
    if (tweens->is_advancing)
        return;
    size_t kept = 0;
    TR_EACH (t, tweens->all)
        if ((*t)->is_over)
            free_tween(*t);
        else
            tweens->all.items[kept++] = *t;
    tweens->all.count = kept;
    tweens->caught_up = 0;
    tr_variable_tweens_catch_up(script);
}

static tween *tween_with(const tr_script *script, uint64_t ticket)
{
    TR_EACH (t, script->tweens.all)
        if ((*t)->ticket.number == ticket && !(*t)->is_over)
            return *t;
    return NULL;
}

bool tr_variable_tween_is_running(const tr_script *script, uint64_t ticket)
{
    return tween_with(script, ticket) != NULL;
}

void tr_variable_tween_stop(tr_script *script, uint64_t ticket, bool finish)
{
    tween *t = tween_with(script, ticket);
    if (!t)
        return;
    if (finish) {
        bool was_advancing = script->tweens.is_advancing;
        script->tweens.is_advancing = true;
        apply(script, t, INFINITY);
        script->tweens.is_advancing = was_advancing;
    }
    retire(script, t, true);
}

void tr_variable_tweens_free(tr_script *script)
{
    TR_EACH (t, script->tweens.all)
        free_tween(*t);
    free(script->tweens.all.items);
    tr_table_free(&script->tweens.by_name);
    script->tweens = (tr_variable_tweens){0};
}

/* The numbers last until the command returns. `what` starts the error. */
static bool read_numbers(tr_call *call, Tcl_Obj *word, const char *what, tr_numbers *numbers)
{
    tr_list list = tr_list_of(word);
    double *items = tr_alloc((size_t)list.count + 1, sizeof *items);
    TR_PUSH(call->script->scratch, (char *)items);
    *numbers = (tr_numbers){items, (size_t)list.count};
    bool ok = list.count > 0;
    for (Tcl_Size i = 0; ok && i < list.count; i++)
        ok = tr_number_of(call->script, list.items[i], &items[i]);
    if (ok)
        return true;
    tr_error_set(&call->err, TR_VALUE, "%s a number or a list of numbers", what);
    tr_error_append_word(call->script, &call->err, word);
    return false;
}

static bool read_ends(tr_call *call, tween *t)
{
    Tcl_Interp *interp = call->script->interp;
    const char *name = tr_text_of(call->script, t->name).bytes;
    t->to = tr_keep(call->arg[1].word);
    t->from = tr_keep(Tcl_ObjGetVar2(interp, t->name, NULL, TCL_GLOBAL_ONLY | TCL_LEAVE_ERR_MSG));
    if (!t->from)
        return tr_fail(&call->err, TR_NAME,
                       "%s (give the name, without $, of a variable or an array's element that is set at top level)",
                       tr_text_of(call->script, Tcl_GetObjResult(interp)).bytes);
    tr_numbers from, to;
    if (!read_numbers(call, t->from, "the variable must hold", &from) ||
        !read_numbers(call, t->to, "the value must be", &to))
        return false;
    if (from.count != to.count)
        return tr_fail(&call->err, TR_VALUE, "the value must have as many numbers as \"%.100s\", which is %zu, not %zu",
                       name, from.count, to.count);
    t->count = to.count;
    t->numbers = tr_alloc(2 * t->count, sizeof *t->numbers);
    memcpy(t->numbers, from.items, t->count * sizeof *t->numbers);
    memcpy(t->numbers + t->count, to.items, t->count * sizeof *t->numbers);
    return true;
}

static void take_over(tr_script *script, Tcl_Obj *name)
{
    tween *t = tr_table_find(&script->tweens.by_name, hash_of(name));
    while (t && !same_text(t->name, name))
        t = tr_table_find_next(&t->link);
    if (t)
        retire(script, t, true);
}

static bool set_at_once(tr_call *call, const tween *t)
{
    Tcl_Interp *interp = call->script->interp;
    return Tcl_ObjSetVar2(interp, t->name, NULL, t->to, TCL_GLOBAL_ONLY | TCL_LEAVE_ERR_MSG) ||
           tr_fail(&call->err, TR_VALUE, "%s", tr_text_of(call->script, Tcl_GetObjResult(interp)).bytes);
}

bool tr_animate_variable(tr_call *call)
{
    tr_script *script = call->script;
    tween *t = TR_NEW(tween);
    *t = (tween){.name = tr_keep(Tcl_NewStringObj(tr_variable_name(call->arg[0].word), -1)),
                 .timing = call->timed.timing,
                 .ticket = call->timed.ticket,
                 .cause = script->cause};
    bool ok = read_ends(call, t);
    if (ok)
        take_over(script, t->name);
    if (!ok || !tr_call_takes_time(call)) {
        ok = ok && set_at_once(call, t);
        free_tween(t);
        return ok;
    }
    t->written = tr_keep(t->from);
    tr_table_add(&script->tweens.by_name, &t->link, hash_of(t->name));
    TR_PUSH(script->tweens.all, t);
    call->timed.started = 1;
    return true;
}
