/* A Tcl trace on each tied variable shows its value in its controls, so nothing is done while nothing changes. The
 * other way, the world's observer only takes notes, because setting a variable may run any command at all. */
#include "script/variables/ties.h"

#include "scene/components/control.h"
#include "script/fault.h"
#include "script/handler.h"
#include "script/variables/closure.h"
#include "script/variables/elements.h"
#include "script/variables/persist.h"
#include "script/variables/sharing.h"
#include "script/watchdog.h"

#include <string.h>

enum { TRACED = TCL_GLOBAL_ONLY | TCL_TRACE_WRITES | TCL_TRACE_UNSETS | TCL_TRACE_RESULT_OBJECT };

/* One control's tie to its variable. */
typedef struct {
    tr_link link; /* by the control */
    tr_script *script;
    tr_node control;
    Tcl_Obj *name;    /* NULL until it is tied */
    unsigned changes; /* a bit for each tr_control_change that is yet to be followed up */
    bool was_written;
} tie;

/* The code that a button and its clones share. */
typedef struct {
    tr_link link; /* by its number */
    tr_closure closure;
    size_t buttons;
} action;

static tr_world *world_of(const tie *t)
{
    return t->script->stage->world;
}

static tr_kind kind_of(const tie *t)
{
    return tr_node_kind(world_of(t), t->control);
}

static tie *tie_of(const tr_script *script, tr_node control)
{
    return tr_table_find(&script->ties.by_control, tr_hash_number(control));
}

static action *action_of(const tr_script *script, tr_node button)
{
    return tr_table_find(&script->ties.actions, tr_hash_number(tr_node_control(script->stage->world, button)->action));
}

/* ---- From a variable to its control ---- */

static Tcl_VarTraceProc follow_variable;

/* A control shows at most a field's worth of it, on one line. The caller frees it. */
static char *shown_text(const tie *t, Tcl_Obj *value)
{
    tr_script *script = t->script;
    size_t scratch_count = script->scratch.count;
    Tcl_Size size;
    const char *bytes = Tcl_GetStringFromObj(value, &size);
    Tcl_Obj *start = tr_keep(size > 2 * TR_MAX_FIELD_BYTES ? Tcl_NewStringObj(bytes, 2 * TR_MAX_FIELD_BYTES) : value);
    char *line = tr_field_line(tr_text_of(script, start).bytes);
    tr_drop(start);
    tr_scratch_release(script, scratch_count);
    return line;
}

static bool can_hold(const tie *t, Tcl_Obj *value, const char *what, tr_error *err)
{
    char *text = shown_text(t, value);
    bool ok = tr_control_can_hold(kind_of(t), tr_node_control(world_of(t), t->control), text, what, err);
    free(text);
    return ok;
}

/* Goes through the ties of one variable, starting from NULL. */
static const tie *next_tie(const tr_script *script, Tcl_Obj *name, const tie *previous)
{
    return Tcl_VarTraceInfo2(script->interp, Tcl_GetString(name), NULL, TCL_GLOBAL_ONLY, follow_variable,
                             (void *)previous);
}

/* Whether the variable may have that value, as far as this control is concerned. A choice allows what another control
 * of the same variable can hold, so that it may offer presets for a slider or a field. */
static bool permits(const tie *t, Tcl_Obj *name, Tcl_Obj *value, const char *what, tr_error *err)
{
    if (can_hold(t, value, what, err))
        return true;
    for (const tie *other = NULL; kind_of(t) == TR_CHOICE_CONTROL && (other = next_tie(t->script, name, other));)
        if (can_hold(other, value, what, &(tr_error){0}))
            return true;
    return false;
}

/* False, changing nothing, for a value that it does not permit. */
static bool show(const tie *t, Tcl_Obj *value, tr_error *err)
{
    if (!permits(t, t->name, value, "it", err))
        return false;
    char *text = shown_text(t, value);
    const char *shown = kind_of(t) != TR_TOGGLE_CONTROL ? text : tr_toggle_state(text) ? "1" : "0";
    tr_control_show_value(world_of(t), t->control, (tr_text){shown, strlen(shown)});
    free(text);
    return true;
}

static Tcl_Obj *new_shown_value(const tie *t)
{
    tr_text shown = tr_node_control(world_of(t), t->control)->value;
    return tr_new_text(t->script, shown.bytes, shown.size);
}

static void look_again_later(tie *t)
{
    if (!t->was_written)
        TR_PUSH(t->script->ties.written, t->control);
    t->was_written = true;
}

static char *follow_variable(void *context, Tcl_Interp *interp, const char *name, const char *element, int flags)
{
    tie *t = context;
    if (Tcl_InterpDeleted(interp))
        return NULL;
    if (flags & TCL_TRACE_DESTROYED)
        Tcl_TraceVar2(interp, Tcl_GetString(t->name), NULL, TRACED, follow_variable, t);
    Tcl_Obj *value = flags & TCL_TRACE_WRITES ? Tcl_ObjGetVar2(interp, t->name, NULL, TCL_GLOBAL_ONLY) : NULL;
    if (!value)
        return NULL;
    /* Tcl calls the newest trace first, so an older one may yet change the value. */
    look_again_later(t);
    tr_error err;
    if (show(t, value, &err))
        return NULL;
    Tcl_ObjSetVar2(interp, t->name, NULL, new_shown_value(t), TCL_GLOBAL_ONLY);
    return t->script->ties.is_recalling ? NULL : (char *)tr_keep(tr_new_string(t->script, err.message));
}

/* NULL if it is unset, or if a trace of the script's has deleted the control. The caller drops it. */
static Tcl_Obj *read_variable(tr_script *script, tr_node control, Tcl_Obj *name)
{
    tr_origin origin = {.body = tr_keep(name), .every_frame = true};
    Tcl_Obj *value = NULL;
    if (tr_watchdog_admits(script, origin)) {
        tr_time_slice slice;
        tr_time_slice_begin(script, &slice, origin);
        value = tr_keep(Tcl_ObjGetVar2(script->interp, name, NULL, TCL_GLOBAL_ONLY));
        tr_time_slice_end(script, &slice, origin, value ? TCL_OK : TCL_ERROR);
    }
    tr_drop(name);
    if (tie_of(script, control))
        return value;
    tr_drop(value);
    return NULL;
}

/* Whether the variable is set. */
static bool refresh(tr_script *script, tr_node control)
{
    const tie *t = tie_of(script, control);
    Tcl_Obj *value = t && t->name ? read_variable(script, control, t->name) : NULL;
    if (value)
        show(t, value, &(tr_error){0});
    tr_drop(value);
    return value != NULL;
}

static void untie(tie *t)
{
    if (t->name)
        Tcl_UntraceVar2(t->script->interp, Tcl_GetString(t->name), NULL, TRACED, follow_variable, t);
    tr_replace(&t->name, NULL);
}

/* ---- From a control to its variable ---- */

static bool write_variable(tr_script *script, Tcl_Obj *name, Tcl_Obj *value, tr_error *err)
{
    tr_keep(name);
    bool ok = Tcl_ObjSetVar2(script->interp, name, NULL, value, TCL_GLOBAL_ONLY | TCL_LEAVE_ERR_MSG) != NULL;
    tr_drop(name);
    return ok || tr_fail(err, TR_NAME, "%.600s", tr_text_of(script, Tcl_GetObjResult(script->interp)).bytes);
}

static Tcl_Obj *new_first_value(const tie *t)
{
    const tr_control_settings *settings = tr_node_control(world_of(t), t->control);
    tr_kind kind = kind_of(t);
    char *text = kind == TR_SLIDER_CONTROL   ? tr_slider_value_at(settings, 0)
                 : kind == TR_CHOICE_CONTROL ? tr_choices_at(settings->choices, 0)
                                             : tr_copy_text(kind == TR_TOGGLE_CONTROL ? "0" : "");
    Tcl_Obj *value = tr_new_string(t->script, text ? text : "");
    free(text);
    return value;
}

/* Leaves in the variable a value that the control can hold. */
static bool prepare_variable(tr_script *script, tr_node control, Tcl_Obj *name, bool is_assigned, tr_error *err)
{
    const char *text = tr_text_of(script, name).bytes;
    Tcl_Obj *value = is_assigned ? NULL : read_variable(script, control, name);
    const tie *t = tie_of(script, control);
    if (!t)
        return true;
    if (!value && tr_elements_of_array(script, name))
        return tr_fail(err, TR_NAME, "\"%.200s\" is an array; give one of its elements, such as %.200s(1)", text, text);
    char *what = tr_format("the variable \"%.200s\"", text);
    bool is_set = value != NULL, is_right = is_set && permits(t, name, value, what, err);
    free(what);
    tr_drop(value);
    /* What an earlier version of the script stored must not keep this one from starting. */
    if (is_right || (is_set && !tr_was_recalled(script, name)))
        return is_right;
    return write_variable(script, name, is_assigned ? new_shown_value(t) : new_first_value(t), err);
}

static bool retie(tr_script *script, tr_node control, unsigned changes, tr_error *err)
{
    tr_world *world = script->stage->world;
    const char *given = tr_node_control(world, control)->variable.bytes;
    Tcl_Obj *name = tr_keep(tr_new_string(script, given + (tr_starts_with(given, "::") ? 2 : 0)));
    bool ok = changes == 1U << TR_CONTROL_CLONED ||
              prepare_variable(script, control, name, changes & 1U << TR_CONTROL_ASSIGNED, err);
    tie *t = tie_of(script, control);
    if (t && ok) {
        untie(t);
        t->name = tr_keep(name);
        Tcl_TraceVar2(script->interp, Tcl_GetString(name), NULL, TRACED, follow_variable, t);
        tr_share_from_now_on(script, name);
        refresh(script, control);
    } else if (t && t->name) {
        tr_node_set(world, control, TR_PROP_VARIABLE, (tr_value){.text = tr_text_of(script, t->name)}, &(tr_error){0});
        t->changes = 0;
    } else if (t) {
        tr_node_delete(world, control);
    }
    tr_drop(name);
    return ok;
}

/* NULL if the control's value is still within its range or among its choices. */
static Tcl_Obj *new_narrowed_value(const tie *t)
{
    const tr_control_settings *settings = tr_node_control(world_of(t), t->control);
    if (kind_of(t) == TR_CHOICE_CONTROL)
        return settings->value.size && tr_choices_index(settings->choices, settings->value.bytes) < 0
                   ? new_first_value(t)
                   : NULL;
    double number;
    if (!tr_parse_decimal(settings->value.bytes, &number) || (number >= settings->min && number <= settings->max))
        return NULL;
    char *end = tr_slider_value_at(settings, number > settings->max);
    Tcl_Obj *value = Tcl_NewStringObj(end, -1);
    free(end);
    return value;
}

static bool follow_control(tr_script *script, tr_node control, tr_error *err)
{
    tie *t = tie_of(script, control);
    unsigned changes = t ? t->changes : 0;
    if (!changes)
        return true;
    t->changes = 0;
    bool is_assigned = changes & 1U << TR_CONTROL_ASSIGNED;
    if (changes & (1U << TR_CONTROL_RETIED | 1U << TR_CONTROL_CLONED))
        return retie(script, control, changes, err);
    Tcl_Obj *value = !t->name ? NULL : is_assigned ? new_shown_value(t) : new_narrowed_value(t);
    if (!value)
        return true;
    bool ok = write_variable(script, t->name, value, err);
    refresh(script, control);
    return ok;
}

bool tr_ties_update(tr_script *script, tr_error *err)
{
    /* A trace may give commands, whose changes start a list of their own. */
    tr_nodes changed = script->ties.changed;
    script->ties.changed = (tr_nodes){0};
    Tcl_Obj *result = tr_keep(Tcl_GetObjResult(script->interp));
    bool ok = true;
    TR_EACH (control, changed)
        ok &= follow_control(script, *control, ok ? err : &(tr_error){0});
    Tcl_SetObjResult(script->interp, result);
    tr_drop(result);
    free(changed.items);
    return ok;
}

void tr_ties_end_frame(tr_script *script)
{
    tr_ties *ties = &script->ties;
    size_t scratch_count = script->scratch.count;
    if (ties->changed.count) {
        tr_origin origin = {.body = script->words[TR_WORD_CALLBACK], .every_frame = true};
        tr_time_slice slice;
        tr_error err;
        tr_time_slice_begin(script, &slice, origin);
        bool ok = tr_ties_update(script, &err);
        if (!tr_time_slice_end(script, &slice, origin, ok ? TCL_OK : TCL_ERROR) && !ok && !script->unwinding)
            tr_report_fault(script, tr_throw(script, &err), origin);
    }
    tr_scratch_release(script, scratch_count);
    tr_nodes written = ties->written;
    ties->written = (tr_nodes){0};
    TR_EACH (control, written) {
        refresh(script, *control);
        if (tie_of(script, *control))
            tie_of(script, *control)->was_written = false;
    }
    free(written.items);
}

/* ---- What users do ---- */

static void press(tr_script *script, const tr_event *event)
{
    action *code = action_of(script, event->object);
    if (!code)
        return;
    Tcl_Obj *user = Tcl_NewWideIntObj((Tcl_WideInt)event->user);
    tr_run_start(script, tr_closure_command(script, &code->closure, &user, 1),
                 (tr_origin){code->closure.body, code->closure.declaration}, &(tr_error){0});
}

/* Tcl's `expr` reads 010 as eight, and 08 as no number at all. */
static bool is_within_range(const tie *slider, Tcl_Obj *value)
{
    const tr_control_settings *settings = tr_node_control(world_of(slider), slider->control);
    double number, for_tcl;
    return tr_parse_decimal(Tcl_GetString(value), &number) && Tcl_GetDoubleFromObj(NULL, value, &for_tcl) == TCL_OK &&
           number == for_tcl && number >= settings->min && number <= settings->max;
}

/* A field may share its variable with a slider. A user's text must then neither be a fault in the script, nor get round
 * the slider's range. */
static bool suits_every_control(const tie *t, Tcl_Obj *value)
{
    for (const tie *other = NULL; (other = next_tie(t->script, t->name, other));)
        if (!permits(other, t->name, value, "", &(tr_error){0}) ||
            (kind_of(t) == TR_FIELD_CONTROL && kind_of(other) == TR_SLIDER_CONTROL && !is_within_range(other, value)))
            return false;
    return true;
}

static bool shows(const tr_world *world, tr_node control, const char *value)
{
    const char *shown = tr_node_control(world, control)->value.bytes;
    double a, b;
    if (tr_node_kind(world, control) == TR_SLIDER_CONTROL && tr_parse_decimal(shown, &a) && tr_parse_decimal(value, &b))
        return a == b;
    return strcmp(shown, value) == 0;
}

/* As a run of its own, since a trace of the script's may fail, or take too long. */
static void assign(tr_script *script, const tr_event *event, Tcl_Obj *value)
{
    const tie *t = tie_of(script, event->object);
    char *before = tr_copy_text(tr_node_control(script->stage->world, event->object)->value.bytes);
    Tcl_Obj *words[] = {Tcl_NewStringObj("::set", -1), t->name, value};
    tr_run_start(script, Tcl_NewListObj(TR_COUNT(words), words), (tr_origin){t->name, .every_frame = true},
                 &(tr_error){0});
    if (refresh(script, event->object) && !shows(script->stage->world, event->object, before)) {
        tr_event change = {TR_CHANGE, .user = event->user, .object = event->object,
                           .value = tr_keep(new_shown_value(t))};
        tr_handlers_dispatch(script, &change, &(tr_error){0});
        tr_drop(change.value);
    }
    free(before);
}

void tr_ties_take_change(tr_script *script, const tr_event *event)
{
    const tr_world *world = script->stage->world;
    tr_node control = event->object;
    /* An earlier handler of this frame may have changed it: of two who press at once, the first may disable it. */
    if (!tr_node_exists(world, control) || !tr_control_allows(world, control, event->user, event->name))
        return;
    if (tr_node_kind(world, control) == TR_BUTTON_CONTROL) {
        press(script, event);
        return;
    }
    bool is_set = refresh(script, control);
    const tie *t = tie_of(script, control);
    char *text = t && t->name ? tr_control_accept(world, control, event->text, &(tr_error){0}) : NULL;
    Tcl_Obj *value = text && !(is_set && shows(world, control, text)) ? tr_keep(tr_new_string(script, text)) : NULL;
    if (value && suits_every_control(t, value))
        assign(script, event, value);
    tr_drop(value);
    free(text);
}

/* ---- Controls' lives ---- */

static void free_tie(tr_script *script, tie *t)
{
    untie(t);
    tr_table_remove(&script->ties.by_control, &t->link);
    free(t);
}

static void free_action(tr_script *script, action *code)
{
    tr_closure_free(&code->closure);
    tr_table_remove(&script->ties.actions, &code->link);
    free(code);
}

static void note_button(tr_script *script, tr_node button, tr_control_change change)
{
    action *code = action_of(script, button);
    if (code && change == TR_CONTROL_CLONED)
        code->buttons++;
    else if (code && change == TR_CONTROL_DELETED && --code->buttons == 0)
        free_action(script, code);
}

static void note_change(void *context, tr_node control, tr_control_change change)
{
    tr_script *script = context;
    tie *t = tie_of(script, control);
    if (tr_node_kind(script->stage->world, control) == TR_BUTTON_CONTROL) {
        note_button(script, control, change);
    } else if (change == TR_CONTROL_DELETED) {
        if (t)
            free_tie(script, t);
    } else {
        if (!t) {
            t = TR_NEW(tie);
            *t = (tie){.script = script, .control = control};
            tr_table_add(&script->ties.by_control, &t->link, tr_hash_number(control));
        }
        if (!t->changes)
            TR_PUSH(script->ties.changed, control);
        t->changes |= 1U << change;
    }
}

void tr_ties_prepare(tr_script *script)
{
    script->ties.is_observing = true;
    tr_world_observe_controls(script->stage->world, note_change, script);
}

void tr_tie_button(tr_script *script, tr_node button, Tcl_Obj *body)
{
    Tcl_Obj *fields = tr_keep(Tcl_NewStringObj("user", -1));
    action *code = TR_NEW(action);
    *code = (action){.closure = tr_closure_make(script, fields, body), .buttons = 1};
    tr_drop(fields);
    tr_table_add(&script->ties.actions, &code->link, tr_hash_number(++script->ties.last_action));
    tr_control_set_action(script->stage->world, button, script->ties.last_action);
}

void tr_ties_free(tr_script *script)
{
    tr_ties *ties = &script->ties;
    if (ties->is_observing)
        tr_world_observe_controls(script->stage->world, NULL, NULL);
    for (size_t i = 0; i < ties->by_control.bucket_count; i++)
        while (ties->by_control.buckets[i])
            free_tie(script, (tie *)ties->by_control.buckets[i]);
    for (size_t i = 0; i < ties->actions.bucket_count; i++)
        while (ties->actions.buckets[i])
            free_action(script, (action *)ties->actions.buckets[i]);
    tr_table_free(&ties->by_control);
    tr_table_free(&ties->actions);
    free(ties->changed.items);
    free(ties->written.items);
    *ties = (tr_ties){0};
}
