/* Queues users' input between frames, within bounds, and delivers it as events. */
#include "stage/input.h"

#include "scene/components/control.h"
#include "stage/dragging.h"
#include "stage/draining.h"
#include "stage/input_event.h"

#include <string.h>

enum { MOST_FROM_A_USER = 256, MOST_IN_ALL = 32768, MOST_WITH_ARRIVALS = MOST_IN_ALL + 4 * TR_MAX_CAPACITY };

bool tr_input_has_room(const tr_stage *stage, const tr_user *user)
{
    return stage->input.count < MOST_IN_ALL && (!user || user->queued.count < MOST_FROM_A_USER);
}

static void stop_coalescing(tr_user *user)
{
    memset(user->queued.coalescing, 0, sizeof user->queued.coalescing);
}

void tr_input_queue(tr_stage *stage, tr_user *user, tr_event event)
{
    if (user) {
        event.user = user->id;
        user->queued.count++;
        stop_coalescing(user);
    }
    TR_PUSH(stage->input, event);
}

tr_event *tr_input_coalesce(tr_stage *stage, tr_user *user, tr_event_type type)
{
    size_t *place = &user->queued.coalescing[type == TR_DRAG ? 0 : type == TR_MOUSE_MOVE ? 1 : 2];
    if (!*place) {
        TR_PUSH(stage->input, (tr_event){type, .user = user->id});
        user->queued.count++;
        *place = stage->input.count;
    }
    return &stage->input.items[*place - 1];
}

void tr_input_note_arrival(tr_stage *stage, tr_user *user)
{
    user->queued.announced = stage->input.count < MOST_WITH_ARRIVALS;
    if (user->queued.announced)
        tr_input_queue(stage, user, (tr_event){.type = TR_USER_JOIN});
}

void tr_input_note_departure(tr_stage *stage, tr_user *user)
{
    tr_stage_drop(stage, user);
    for (tr_key key = 0; tr_key_name(key); key++) {
        tr_stage_user_key(stage, user, key, false);
        stage->keys_down[key] -= user->keys_down[key];
    }
    if (user->queued.announced)
        tr_input_queue(stage, user, (tr_event){.type = TR_USER_LEAVE});
}

/* False if it does not count. */
static bool count_click(tr_stage *stage, const tr_user *user)
{
    if (!stage->clicks.are_awaited || !tr_roles_include(user->roles, "admin"))
        return false;
    stage->clicks.count++;
    stage->clicks.last_user = user->id;
    return true;
}

void tr_stage_click(tr_stage *stage, tr_user *user)
{
    if (count_click(stage, user))
        tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_CLICK, user->id});
}

void tr_stage_user_key(tr_stage *stage, tr_user *user, tr_key key, bool down)
{
    TR_REQUIRE(tr_key_name(key));
    if (user->queued.keys_down[key] == down || (down && !tr_input_has_room(stage, user)))
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_KEY, user->id, .key = {key, down}});
    user->queued.keys_down[key] = down;
    tr_input_queue(stage, user, (tr_event){.type = down ? TR_KEY_DOWN : TR_KEY_UP, .key = key});
    if (down && (key == tr_key_by_name("space") || key == tr_key_by_name("right")))
        count_click(stage, user);
}

/* With mouse look a button is a trigger, which works when aimed at the sky, or at what has just gone. */
static bool is_trigger(const tr_user *user, int type)
{
    return user && user->options.mouse_look && (type == TR_MOUSE_DOWN || type == TR_MOUSE_UP);
}

void tr_stage_mouse(tr_stage *stage, tr_user *user, int type, tr_node drawable, tr_vec3 point, int button)
{
    TR_REQUIRE(tr_is_mouse_event(type));
    if (!(drawable || is_trigger(user, type)) || !tr_input_has_room(stage, user) ||
        tr_stage_refuses_click(stage, user, type))
        return;
    tr_event event = {.type = type, .object = drawable, .point = point, .button = button};
    tr_stage_note_mouse(stage, user, &event);
    tr_event *last = stage->input.count ? &stage->input.items[stage->input.count - 1] : NULL;
    if (type == TR_MOUSE_ENTER && last && last->type == TR_MOUSE_LEAVE && last->user == user->id) {
        event.adjoining = last->object;
        last->adjoining = drawable;
    }
    tr_input_queue(stage, user, event);
}

/* NULL if they have none queued. */
static tr_event *last_change(const tr_stage *stage, const tr_user *user, tr_node control)
{
    for (size_t i = stage->input.count; user->queued.count && i-- > 0;) {
        tr_event *event = &stage->input.items[i];
        if (event->type == TR_CHANGE && event->user == user->id && event->object == control)
            return event;
    }
    return NULL;
}

void tr_stage_control(tr_stage *stage, tr_user *user, tr_node control, const char *text)
{
    const tr_world *world = stage->world;
    bool is_press = tr_node_kind(world, control) == TR_BUTTON_CONTROL;
    if (!tr_control_allows(world, control, user->id, user->roles) ||
        (is_press && (!tr_input_has_room(stage, user) || tr_stage_refuses_click(stage, user, TR_MOUSE_UP))))
        return;
    char *value = tr_control_accept(world, control, text, &(tr_error){0});
    if (!value)
        return;
    tr_stage_note_control(stage, user, control, value);
    tr_event *replaced = tr_input_has_room(stage, user) ? NULL : last_change(stage, user, control);
    if (replaced) {
        free(replaced->text);
        replaced->text = value;
    } else {
        tr_input_queue(stage, user,
                       (tr_event){TR_CHANGE, .object = control, .name = tr_copy_text(user->roles), .text = value});
    }
}

void tr_stage_chat(tr_stage *stage, tr_user *user, const char *text)
{
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_CHAT, user->id, .text = tr_input_event_text(text)});
    if (tr_input_has_room(stage, user))
        tr_input_queue(stage, user,
                       (tr_event){TR_CHAT_LINE, .name = tr_copy_text(user->name), .text = tr_copy_text(text)});
}

bool tr_stage_command(tr_stage *stage, tr_user *user, const char *line)
{
    size_t length = strcspn(line, " ");
    char *name = tr_copy(line, length);
    bool is_known = stage->director.knows_command && stage->director.knows_command(stage->director.context, name);
    bool is_taken = is_known && !tr_stage_postpones_command(stage, user, line);
    /* Any other line may be a mistyped whisper, and is none of a recording's business. */
    if (is_taken)
        tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_COMMAND, user->id, .text = tr_input_event_text(line)});
    if (is_taken && tr_input_has_room(stage, user))
        tr_input_queue(stage, user, (tr_event){TR_CHAT_COMMAND, .name = name, .text = tr_copy_text(line + length)});
    else
        free(name);
    return is_known;
}

void tr_stage_hear_chat(tr_stage *stage, tr_user_id speaker, const char *name, const char *text)
{
    if (tr_input_has_room(stage, NULL))
        tr_input_queue(
            stage, NULL,
            (tr_event){TR_CHAT_LINE, .user = speaker, .name = tr_copy_text(name), .text = tr_copy_text(text)});
}

void tr_stage_hear_question(tr_stage *stage, const char *text, const tr_texts *choices)
{
    if (!tr_input_has_room(stage, NULL))
        return;
    tr_buffer lines = {0};
    tr_buffer_append(&lines, "", 0);
    TR_EACH (choice, *choices)
        tr_buffer_print(&lines, "%s%s", choice == choices->items ? "" : "\n", *choice);
    tr_input_queue(stage, NULL, (tr_event){TR_QUESTION_PUT, .name = lines.items, .text = tr_copy_text(text)});
}

/* A key that comes and goes between frames is still down for one. Its release waits, and so does all that its user
 * did after it, but nobody else does. */
static bool must_wait(const tr_stage *stage, tr_user *user, const tr_event *event)
{
    if (user->queued.frame != stage->frame) {
        user->queued.frame = stage->frame;
        user->queued.held_back = false;
        memset(user->queued.pressed, 0, sizeof user->queued.pressed);
    }
    user->queued.held_back |= event->type == TR_KEY_UP && user->queued.pressed[event->key];
    return user->queued.held_back;
}

static void take_effect(tr_stage *stage, tr_user *user, const tr_event *event)
{
    /* It may date from an earlier visit of theirs. */
    user->queued.count -= user->queued.count > 0;
    bool down = event->type == TR_KEY_DOWN;
    if ((!down && event->type != TR_KEY_UP) || user->keys_down[event->key] == down)
        return;
    user->keys_down[event->key] = user->queued.pressed[event->key] = down;
    stage->keys_down[event->key] += down ? 1 : -1U;
}

static void free_event(tr_event *event)
{
    free(event->name);
    free(event->text);
}

void tr_input_deliver(tr_stage *stage)
{
    size_t kept = 0, due = stage->input.count;
    /* By index, since a handler may cause more to be queued. */
    for (size_t i = 0; i < stage->input.count; i++) {
        tr_event event = stage->input.items[i];
        tr_user *user = tr_stage_user(stage, event.user);
        if (user)
            stop_coalescing(user);
        if (i >= due || (user && must_wait(stage, user, &event))) {
            stage->input.items[kept++] = event;
            continue;
        }
        if (user)
            take_effect(stage, user, &event);
        if ((event.type == TR_MOUSE_MOVE || is_trigger(user, (int)event.type)) &&
            !tr_node_exists(stage->world, event.object))
            event.object = TR_WORLD;
        if (event.type == TR_DRAG || event.type == TR_DROP)
            tr_holds_deliver(stage, &event);
        else if (!tr_is_mouse_event(event.type) || !event.object || tr_node_exists(stage->world, event.object))
            tr_stage_raise(stage, &event);
        free_event(&event);
    }
    stage->input.count = kept;
}

void tr_input_free(tr_stage *stage)
{
    TR_EACH (event, stage->input)
        free_event(event);
    free(stage->input.items);
}
