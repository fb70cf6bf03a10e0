/* Declares handlers, and matches events against their filters. */
#include "script/handler.h"

#include "collision/contact.h"
#include "scene/components/sign.h"
#include "scene/components/tag.h"
#include "script/handler_index.h"
#include "script/run.h"
#include "stage/player_input.h"

#include <string.h>
#include <strings.h>

static bool is_frame_event(tr_event_type type)
{
    return type == TR_ENTER_FRAME || type == TR_EXIT_FRAME;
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
    for (handler->type = 0; handler->type < TR_EVENT_COUNT; handler->type++)
        if (strcasecmp(suggestion.word, tr_event_info_for(handler->type)->name) == 0)
            return true;
    for (tr_event_type type = 0; type < TR_EVENT_COUNT; type++)
        tr_suggestion_offer(&suggestion, tr_event_info_for(type)->name);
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

static bool read_plane(tr_call *call, Tcl_Obj *word, tr_drag_plane *plane)
{
    const char *name = Tcl_GetString(word);
    *plane = strcmp(name, "view") == 0 ? TR_VIEW_PLANE : strcmp(name, "level") == 0 ? TR_LEVEL_PLANE : TR_NO_PLANE;
    if (*plane)
        return true;
    tr_error_set(&call->err, TR_VALUE, "-plane must be view or level");
    tr_error_append_word(call->script, &call->err, word);
    return false;
}

static bool read_filter(tr_call *call, tr_handler *handler, Tcl_Obj *option, Tcl_Obj *value)
{
    tr_field field;
    if (!find_field(call, handler, option, true, &field))
        return false;
    if (field == TR_FIELD_KEY)
        return tr_key_of(call, value, &handler->key);
    if (field == TR_FIELD_PLANE)
        return read_plane(call, value, &handler->plane);
    bool is_with = field == TR_FIELD_WITH;
    tr_replace(field == TR_FIELD_NAME ? &handler->name : is_with ? &handler->with : &handler->object, value);
    const char *text = Tcl_GetString(value);
    if (field == TR_FIELD_NAME)
        return true;
    /* Names and tags are looked up when the event comes, so they need not exist yet. */
    bool is_handle = *text && !text[strspn(text, "0123456789")];
    tr_node *handle = is_with ? &handler->with_handle : &handler->handle;
    *handle = is_handle ? tr_node_of(call->script, value, &call->err) : TR_WORLD;
    return !is_handle || *handle;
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

static void note_interest(tr_stage *stage, tr_event_type type, tr_key key)
{
    if (type == TR_KEY_DOWN || type == TR_KEY_UP)
        tr_stage_want_key(stage, key);
    stage->script_reads_mouse |= type == TR_MOUSE_DOWN || type == TR_MOUSE_UP;
    stage->script_reads_hover |= type == TR_MOUSE_ENTER || type == TR_MOUSE_LEAVE;
    stage->script_reads_moves |= type == TR_MOUSE_MOVE;
    stage->script_reads_wheel |= type == TR_WHEEL;
    stage->script_reads_chat |= type == TR_CHAT_LINE || type == TR_CHAT_COMMAND;
}

static void want_contacts(tr_script *script, unsigned role, Tcl_Obj *filter, tr_node handle)
{
    tr_contact_filter wanted = {role, handle};
    if (filter && !handle) {
        const char *path = tr_text_of(script, filter).bytes, *slash = strrchr(path, '/');
        wanted.tag = tr_tag_of(script, filter);
        wanted.name = slash ? slash + 1 : path;
    }
    tr_contacts_enable(script->stage->world, &wanted);
}

bool tr_declare_handler(tr_call *call)
{
    tr_handler *handler = TR_NEW(tr_handler);
    handler->key = TR_NO_KEY;
    if (!read_declaration(call, handler)) {
        tr_handler_free(handler);
        return false;
    }
    note_interest(call->stage, handler->type, handler->key);
    if (handler->type == TR_COLLIDE && call->stage->simulation) {
        want_contacts(call->script, TR_SUBJECT, handler->object, handler->handle);
        want_contacts(call->script, TR_PARTNER, handler->with, handler->with_handle);
    }
    tr_handlers_add(call->script, handler);
    return true;
}

/* The first of the objects that passes the filter, or TR_WORLD. */
static tr_node matching_object(tr_script *script, Tcl_Obj *filter, tr_node handle, const tr_nodes *objects)
{
    const tr_world *world = script->stage->world;
    const char *tag = handle ? NULL : tr_tag_of(script, filter);
    tr_node named = handle || tag ? handle : tr_node_of(script, filter, NULL);
    TR_EACH (object, *objects)
        if (tag ? tr_node_exists(world, *object) && tr_node_has_tag(world, *object, tag) : *object == named)
            return *object;
    return TR_WORLD;
}

static bool name_passes(tr_script *script, const tr_handler *handler, const tr_event *event)
{
    if (!handler->name)
        return true;
    return event->message ? strcmp(Tcl_GetString(handler->name), Tcl_GetString(event->message)) == 0
                          : strcmp(tr_text_of(script, handler->name).bytes, event->name) == 0;
}

/* An earlier handler may have deleted it; and passing from one of its parts to another is not leaving it. */
static bool mouse_concerns(const tr_world *world, const tr_event *event, tr_node object)
{
    return tr_node_exists(world, object) &&
           !(tr_node_exists(world, event->adjoining) && tr_node_contains(world, object, event->adjoining));
}

static bool asks_for(const tr_handler *handler, tr_field field)
{
    for (int i = 0; i < handler->field_count; i++)
        if (handler->fields[i] == field)
            return true;
    return false;
}

/* With no `-object`, one that asks where but not what is about places in the world, which the screen has none of. */
static bool wants_only_places(const tr_handler *handler)
{
    return asks_for(handler, TR_FIELD_POINT) && !asks_for(handler, TR_FIELD_OBJECT);
}

/* `object` becomes the one that passed the filter. */
static bool wants(tr_script *script, const tr_handler *handler, const tr_event *event, const tr_nodes *objects,
                  tr_node *object)
{
    if (is_frame_event(event->type))
        return handler->runs == 0;
    size_t scratch_count = script->scratch.count;
    bool passes = (handler->key == TR_NO_KEY || handler->key == event->key) && name_passes(script, handler, event);
    if (passes && handler->object) {
        tr_node matched = matching_object(script, handler->object, handler->handle, objects);
        passes = matched != TR_WORLD;
        *object = event->type == TR_CHANGE ? *object : matched;
    }
    tr_scratch_release(script, scratch_count);
    if (!passes || !tr_is_mouse_event(event->type))
        return passes;
    const tr_world *world = script->stage->world;
    if (handler->object)
        return mouse_concerns(world, event, *object);
    if (!event->object)
        return !asks_for(handler, TR_FIELD_OBJECT) && !asks_for(handler, TR_FIELD_POINT);
    return tr_node_exists(world, *object) && !(wants_only_places(handler) && tr_node_is_on_screen(world, *object));
}

static Tcl_Obj *split_at_spaces(const tr_script *script, const char *text)
{
    Tcl_Obj *words = Tcl_NewObj();
    for (size_t length; text += strspn(text, " "), (length = strcspn(text, " ")); text += length)
        tr_append(words, tr_new_text(script, text, length));
    return words;
}

static Tcl_Obj *field_value(const tr_script *script, const tr_event *event, tr_node object, tr_field field)
{
    switch (field) {
    case TR_FIELD_DT:
        return Tcl_NewDoubleObj(script->stage->dt);
    case TR_FIELD_FRAME:
        return Tcl_NewWideIntObj((Tcl_WideInt)script->stage->frame);
    case TR_FIELD_TIME:
        return Tcl_NewDoubleObj(script->stage->time);
    case TR_FIELD_KEY:
        return Tcl_NewStringObj(tr_key_name(event->key), -1);
    case TR_FIELD_USER:
        return Tcl_NewWideIntObj((Tcl_WideInt)event->user);
    case TR_FIELD_OBJECT:
        return object || event->type == TR_MESSAGE ? tr_new_node(object) : Tcl_NewObj();
    case TR_FIELD_X:
        return Tcl_NewDoubleObj(tr_tidy(event->x, 1));
    case TR_FIELD_Y:
        return Tcl_NewDoubleObj(tr_tidy(event->y, 1));
    case TR_FIELD_AMOUNT:
        return Tcl_NewDoubleObj(event->amount);
    case TR_FIELD_OTHER:
        return tr_new_node(event->other);
    case TR_FIELD_NAME:
        return event->message ? event->message : tr_new_string(script, event->name);
    case TR_FIELD_POINT:
        return tr_new_tidy_vector(event->point);
    case TR_FIELD_BUTTON:
        return Tcl_NewWideIntObj(event->button);
    case TR_FIELD_TEXT:
        return tr_new_string(script, event->text);
    case TR_FIELD_CHOICES:
        return tr_new_lines(script, event->name);
    case TR_FIELD_WORDS:
        return split_at_spaces(script, event->text);
    default:
        return event->value ? event->value : Tcl_NewObj();
    }
}

static bool start(tr_script *script, tr_handler *handler, const tr_event *event, tr_node object, tr_error *err)
{
    Tcl_Obj *values[TR_FIELD_COUNT];
    for (int i = 0; i < handler->field_count; i++)
        values[i] = field_value(script, event, object, handler->fields[i]);
    handler->runs++;
    return tr_run_start(
        script, tr_closure_command(script, &handler->closure, values, handler->field_count),
        (tr_origin){handler->closure.body, handler->closure.declaration, handler, is_frame_event(event->type)}, err);
}

static bool offer(tr_script *script, tr_handler *handler, const tr_event *event, const tr_nodes *objects, tr_error *err)
{
    tr_node object = event->object;
    return !wants(script, handler, event, objects, &object) || start(script, handler, event, object, err);
}

/* The drawable and its ancestors, innermost first, up to but not including one that also holds `other`. */
static tr_nodes unshared_ancestors(const tr_world *world, tr_node drawable, tr_node other)
{
    tr_nodes ancestors = {0};
    for (; drawable && !tr_node_contains(world, drawable, other); drawable = tr_node_parent(world, drawable))
        TR_PUSH(ancestors, drawable);
    return ancestors;
}

static tr_node colliding_object(tr_script *script, Tcl_Obj *filter, tr_node handle, const tr_nodes *ancestors)
{
    if (!ancestors->count)
        return TR_WORLD;
    size_t scratch_count = script->scratch.count;
    tr_node node = filter ? matching_object(script, filter, handle, ancestors) : ancestors->items[ancestors->count - 1];
    tr_scratch_release(script, scratch_count);
    return tr_node_exists(script->stage->world, node) ? node : TR_WORLD;
}

/* Makes the event one about the two objects that pass the filters; false if none do, or if they touched already. */
static bool match_pair(tr_script *script, const tr_handler *handler, const tr_nodes *these, const tr_nodes *those,
                       tr_event *event)
{
    const tr_world *world = script->stage->world;
    event->object = colliding_object(script, handler->object, handler->handle, these);
    event->other = event->object ? colliding_object(script, handler->with, handler->with_handle, those) : TR_WORLD;
    return event->other && (handler->object || handler->with || !tr_node_parent(world, event->object)) &&
           !tr_nodes_were_touching(world, event->object, event->other);
}

static bool is_symmetric(const tr_handler *handler)
{
    if (!handler->object || !handler->with)
        return handler->object == handler->with;
    return strcmp(Tcl_GetString(handler->object), Tcl_GetString(handler->with)) == 0;
}

static bool offer_collision(tr_script *script, tr_handler *handler, tr_event event, const tr_nodes sides[2],
                            tr_error *err)
{
    for (int side = 0; side < (is_symmetric(handler) ? 1 : 2) && !script->stage->halted; side++)
        if (match_pair(script, handler, &sides[side], &sides[!side], &event) &&
            !start(script, handler, &event, event.object, err))
            return false;
    return true;
}

static bool dispatch_collision(tr_script *script, const tr_event *event, tr_error *err)
{
    const tr_world *world = script->stage->world;
    tr_nodes sides[] = {unshared_ancestors(world, event->object, event->other),
                        unshared_ancestors(world, event->other, event->object)};
    tr_nodes both = {0};
    for (int side = 0; side < 2; side++)
        TR_EACH (ancestor, sides[side])
            TR_PUSH(both, *ancestor);
    tr_handler_search search = tr_handlers_search(script, event, &both);
    bool ok = true;
    for (tr_handler *handler; ok && !script->unwinding && (handler = tr_handlers_next(&search));)
        ok = offer_collision(script, handler, *event, sides, err);
    tr_handlers_end_search(&search);
    free(both.items);
    free(sides[0].items);
    free(sides[1].items);
    return ok;
}

/* False if the handler is not for a drag of the first of `objects`, which are a drawable and its ancestors. */
static bool listens_to_drag(tr_script *script, const tr_handler *handler, const tr_nodes *objects, tr_node *object)
{
    const tr_world *world = script->stage->world;
    tr_node drawable = objects->count ? objects->items[0] : TR_WORLD;
    if (handler->object) {
        size_t scratch_count = script->scratch.count;
        *object = matching_object(script, handler->object, handler->handle, objects);
        tr_scratch_release(script, scratch_count);
        return *object != TR_WORLD;
    }
    *object = wants_only_places(handler) ? TR_WORLD : drawable;
    if (wants_only_places(handler))
        return !drawable || !tr_node_is_on_screen(world, drawable);
    /* Avatars and builds are users' own, unless the script names them. */
    return handler->type == TR_DROP || (drawable && !tr_node_owned_root(world, drawable));
}

void tr_handlers_list_drag_listeners(void *context, tr_node drawable, tr_drag_listeners *listeners)
{
    tr_script *script = context;
    tr_nodes objects = {0};
    for (tr_node object = drawable; object; object = tr_node_parent(script->stage->world, object))
        TR_PUSH(objects, object);
    for (tr_event_type type = TR_DRAG; type <= TR_DROP; type++) {
        tr_handler_search search = tr_handlers_search(script, &(tr_event){type}, &objects);
        tr_node object;
        for (tr_handler *handler; (handler = tr_handlers_next(&search));)
            if (listens_to_drag(script, handler, &objects, &object))
                TR_PUSH(*listeners, (tr_drag_listener){type, handler->order, object, handler->plane, handler->object});
        tr_handlers_end_search(&search);
    }
    free(objects.items);
}

static int compare_with_order(const void *order, const void *handler)
{
    uint64_t wanted = *(const uint64_t *)order, own = (*(tr_handler *const *)handler)->order;
    return (wanted > own) - (wanted < own);
}

static bool dispatch_to_listener(tr_script *script, const tr_event *event, tr_error *err)
{
    const tr_handler_list *all = &script->handlers[event->type].all;
    tr_handler **handler = bsearch(&event->handler, all->items, all->count, sizeof(tr_handler *), compare_with_order);
    return !handler || script->unwinding || start(script, *handler, event, event->object, err);
}

bool tr_handlers_dispatch(tr_script *script, const tr_event *event, tr_error *err)
{
    if (event->handler)
        return dispatch_to_listener(script, event, err);
    if (event->type == TR_COLLIDE)
        return dispatch_collision(script, event, err);
    tr_nodes objects = {0};
    for (tr_node object = event->object; object; object = tr_is_mouse_event(event->type) || event->type == TR_CHANGE
                                                              ? tr_node_parent(script->stage->world, object)
                                                              : TR_WORLD)
        TR_PUSH(objects, object);
    tr_handler_search search = tr_handlers_search(script, event, &objects);
    bool ok = true;
    for (tr_handler *handler;
         ok && !script->unwinding && !script->stage->halted && (handler = tr_handlers_next(&search));)
        ok = offer(script, handler, event, &objects, err);
    tr_handlers_end_search(&search);
    free(objects.items);
    return ok;
}

bool tr_handlers_know_command(tr_script *script, const char *name)
{
    size_t scratch_count = script->scratch.count;
    bool is_known = false;
    tr_event event = {.type = TR_CHAT_COMMAND, .name = (char *)name};
    tr_nodes none = {0};
    tr_handler_search search = tr_handlers_search(script, &event, &none);
    for (tr_handler *handler; !is_known && (handler = tr_handlers_next(&search));)
        is_known = name_passes(script, handler, &event);
    tr_handlers_end_search(&search);
    tr_scratch_release(script, scratch_count);
    return is_known;
}

void tr_handlers_list_mouse_filters(void *context, tr_event_type type, tr_nodes *objects, tr_buffer *words)
{
    tr_script *script = context;
    size_t scratch_count = script->scratch.count;
    TR_EACH (each, script->handlers[type].all) {
        const tr_handler *handler = *each;
        const char *tag = handler->object && !handler->handle ? tr_tag_of(script, handler->object) : NULL;
        /* It hears the drags that others begin, and begins none. */
        if (!handler->object && type == TR_DROP)
            continue;
        if (!handler->object)
            tr_buffer_print(words, "%s ", wants_only_places(handler) ? "world" : "any");
        else if (tag)
            tr_buffer_print(words, "@%s ", tag);
        else
            TR_PUSH(*objects, handler->handle ? handler->handle : tr_node_of(script, handler->object, NULL));
    }
    tr_scratch_release(script, scratch_count);
}

bool tr_handlers_want_frames(const tr_script *script)
{
    return script->handlers[TR_ENTER_FRAME].all.count || script->handlers[TR_EXIT_FRAME].all.count;
}

void tr_handler_run_ended(tr_handler *handler)
{
    handler->runs--;
}
