#include "script/handler.h"

#include "scene/tag.h"
#include "script/closure.h"
#include "script/run.h"

#include <string.h>
#include <strings.h>

struct tr_handler {
    tr_event_type type;
    tr_closure closure;
    tr_field fields[TR_FIELD_COUNT];
    int field_count;
    tr_key key;
    Tcl_Obj *name, *object; /* filters, or NULL */
    tr_node handle;         /* if the object was given as one */
    size_t runs;
};

static bool is_frame_event(tr_event_type type)
{
    return type == TR_ENTER_FRAME || type == TR_EXIT_FRAME;
}

static void free_handler(tr_handler *handler)
{
    tr_closure_free(&handler->closure);
    tr_drop(handler->name);
    tr_drop(handler->object);
    free(handler);
}

bool tr_key_of(tr_call *call, Tcl_Obj *word, tr_key *key)
{
    tr_suggestion suggestion = {.word = tr_text_of(call->script, word).bytes};
    *key = tr_key_by_name(suggestion.word);
    if (*key != TR_NO_KEY)
        return true;
    for (tr_key each = 0; tr_key_name(each); each++)
        tr_suggestion_offer(&suggestion, tr_key_name(each));
    tr_error_set(&call->err, TR_VALUE, "the key must be one that `troupe help keys` lists, such as a, space or left");
    tr_error_append_word(call->script, &call->err, word);
    tr_error_append_suggestion(&call->err, suggestion.best);
    return false;
}

static bool read_event(tr_call *call, tr_handler *handler)
{
    tr_suggestion suggestion = {.word = call->arg[0].value.text.bytes};
    for (handler->type = 0; handler->type < TR_EVENT_COUNT; handler->type++) {
        if (strcasecmp(suggestion.word, tr_event_info_for(handler->type)->name) == 0)
            return true;
        tr_suggestion_offer(&suggestion, tr_event_info_for(handler->type)->name);
    }
    tr_error_set(&call->err, TR_VALUE, "unknown event \"%.100s\"", suggestion.word);
    tr_error_append_suggestion(&call->err, suggestion.best);
    for (tr_event_type type = 0; !suggestion.best && type < TR_EVENT_COUNT; type++)
        tr_error_append(&call->err, "%s%s", type ? ", " : ": the events are ", tr_event_info_for(type)->name);
    return false;
}

/* A filter is a field's name with a dash before it. */
static bool find_field(tr_call *call, const tr_handler *handler, Tcl_Obj *word, bool is_filter, tr_field *field)
{
    const tr_event_info *info = tr_event_info_for(handler->type);
    unsigned offered = is_filter ? info->filters : info->fields;
    const char *name = tr_text_of(call->script, word).bytes;
    for (*field = 0; *field < TR_FIELD_COUNT; ++*field)
        if ((offered >> *field & 1) && strcmp(name + is_filter, tr_field_name(*field)) == 0)
            return true;
    tr_error_set(&call->err, TR_USAGE, "%s has no %s \"%.100s\"; it has%s", info->name, is_filter ? "filter" : "field",
                 name, offered ? "" : " none");
    for (tr_field each = 0; each < TR_FIELD_COUNT; each++)
        if (offered >> each & 1)
            tr_error_append(&call->err, " %s%s", is_filter ? "-" : "", tr_field_name(each));
    return false;
}

static bool read_filter(tr_call *call, tr_handler *handler, Tcl_Obj *option, Tcl_Obj *value)
{
    tr_field field;
    if (!find_field(call, handler, option, true, &field))
        return false;
    if (field == TR_FIELD_KEY)
        return tr_key_of(call, value, &handler->key);
    tr_replace(field == TR_FIELD_NAME ? &handler->name : &handler->object, value);
    const char *text = Tcl_GetString(value);
    if (field != TR_FIELD_OBJECT)
        return true;
    /* Names and tags are looked up when the event comes, so they need not exist yet. */
    bool is_handle = *text && !text[strspn(text, "0123456789")];
    handler->handle = is_handle ? tr_node_of(call->script, value, &call->err) : TR_WORLD;
    return !is_handle || handler->handle;
}

static bool read_fields(tr_call *call, tr_handler *handler, Tcl_Obj *word)
{
    tr_list names;
    if (Tcl_ListObjGetElements(NULL, word, &names.count, &names.items) != TCL_OK || names.count > TR_FIELD_COUNT)
        return tr_fail(&call->err, TR_USAGE, "the fields must be a list of the event's field names");
    TR_EACH (name, names)
        if (!find_field(call, handler, *name, false, &handler->fields[handler->field_count++]))
            return false;
    return true;
}

static bool read_declaration(tr_call *call, tr_handler *handler)
{
    tr_list words = call->rest;
    if (!read_event(call, handler))
        return false;
    for (; words.count >= 2 && Tcl_GetString(words.items[0])[0] == '-';
         words = (tr_list){words.items + 2, words.count - 2})
        if (!read_filter(call, handler, words.items[0], words.items[1]))
            return false;
    if (words.count == 0)
        return tr_fail(&call->err, TR_USAGE,
                       "too few arguments: the body is missing (its opening brace must be on this line)");
    if (words.count > 2)
        return tr_fail(&call->err, TR_USAGE, "too many arguments: several fields go in one list, as in {dt time}");
    if (words.count == 2 && !read_fields(call, handler, words.items[0]))
        return false;
    handler->closure =
        tr_closure_make(call->script, words.count == 2 ? words.items[0] : NULL, words.items[words.count - 1]);
    return true;
}

/* Handlers for objects that are gone would otherwise pile up in a script that gives each new object its own. */
static void sweep(tr_script *script, tr_event_type type)
{
    __typeof__(script->handlers.by_event[0]) *list = &script->handlers.by_event[type];
    if (list->count < script->handlers.sweep_at[type] || script->handlers.dispatching[type])
        return;
    size_t kept = 0;
    TR_EACH (each, *list) {
        tr_handler *handler = *each;
        if (handler->handle && !handler->runs && !tr_node_exists(script->stage->world, handler->handle))
            free_handler(handler);
        else
            list->items[kept++] = handler;
    }
    list->count = kept;
    script->handlers.sweep_at[type] = kept * 2 + 16;
}

bool tr_declare_handler(tr_call *call)
{
    tr_handler *handler = TR_NEW(tr_handler);
    handler->key = TR_NO_KEY;
    if (!read_declaration(call, handler)) {
        free_handler(handler);
        return false;
    }
    TR_PUSH(call->script->handlers.by_event[handler->type], handler);
    call->stage->script_reads_input |= handler->type == TR_KEY_DOWN || handler->type == TR_KEY_UP;
    sweep(call->script, handler->type);
    return true;
}

static bool object_passes(tr_script *script, const tr_handler *handler, tr_node object)
{
    if (!handler->object || handler->handle)
        return !handler->object || handler->handle == object;
    const tr_world *world = script->stage->world;
    size_t scratch_count = script->scratch.count;
    const char *tag = tr_tag_of(script, handler->object);
    bool passes = tag ? tr_node_exists(world, object) && tr_node_has_tag(world, object, tag)
                      : tr_node_of(script, handler->object, NULL) == object;
    tr_scratch_release(script, scratch_count);
    return passes;
}

static bool wants(tr_script *script, const tr_handler *handler, const tr_event *event)
{
    if (is_frame_event(event->type))
        return handler->runs == 0;
    return (handler->key == TR_NO_KEY || handler->key == event->key) &&
           (!handler->name || strcmp(Tcl_GetString(handler->name), Tcl_GetString(event->message)) == 0) &&
           object_passes(script, handler, event->object);
}

static Tcl_Obj *field_value(const tr_stage *stage, const tr_event *event, tr_field field)
{
    switch (field) {
    case TR_FIELD_DT:
        return Tcl_NewDoubleObj(stage->dt);
    case TR_FIELD_FRAME:
        return Tcl_NewWideIntObj((Tcl_WideInt)stage->frame);
    case TR_FIELD_TIME:
        return Tcl_NewDoubleObj(stage->time);
    case TR_FIELD_KEY:
        return Tcl_NewStringObj(tr_key_name(event->key), -1);
    case TR_FIELD_USER:
        return Tcl_NewWideIntObj((Tcl_WideInt)event->user);
    case TR_FIELD_OBJECT:
        return tr_new_node(event->object);
    case TR_FIELD_NAME:
        return event->message;
    default:
        return event->value ? event->value : Tcl_NewObj();
    }
}

bool tr_handlers_dispatch(tr_script *script, const tr_event *event, tr_error *err)
{
    tr_handlers *handlers = &script->handlers;
    bool ok = true;
    handlers->dispatching[event->type]++;
    /* By index, and only those there now: a handler may declare more. */
    for (size_t i = 0, count = handlers->by_event[event->type].count;
         i < count && ok && !script->unwinding && !script->stage->halted; i++) {
        tr_handler *handler = handlers->by_event[event->type].items[i];
        if (!wants(script, handler, event))
            continue;
        Tcl_Obj *values[TR_FIELD_COUNT];
        for (int k = 0; k < handler->field_count; k++)
            values[k] = field_value(script->stage, event, handler->fields[k]);
        handler->runs++;
        ok = tr_run_start(
            script, tr_closure_command(script, &handler->closure, values, handler->field_count),
            (tr_origin){handler->closure.body, handler->closure.declaration, handler, is_frame_event(event->type)},
            err);
    }
    handlers->dispatching[event->type]--;
    sweep(script, event->type);
    return ok;
}

bool tr_handlers_want_frames(const tr_script *script)
{
    return script->handlers.by_event[TR_ENTER_FRAME].count || script->handlers.by_event[TR_EXIT_FRAME].count;
}

void tr_handler_run_ended(tr_handler *handler)
{
    handler->runs--;
}

void tr_handlers_free(tr_script *script)
{
    for (int type = 0; type < TR_EVENT_COUNT; type++) {
        TR_EACH (handler, script->handlers.by_event[type])
            free_handler(*handler);
        free(script->handlers.by_event[type].items);
    }
}
