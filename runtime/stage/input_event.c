#include "stage/input_event.h"

#include "scene/node.h"
#include "scene/outdoors/earthworks.h"
#include "scene/transform.h"
#include "stage/dragging.h"
#include "stage/player_input.h"

#include <string.h>

tr_text tr_input_event_text(const char *text)
{
    return text ? (tr_text){text, strlen(text)} : TR_NO_TEXT;
}

void tr_stage_note(tr_stage *stage, const tr_input_event *input_event)
{
    if (stage->input_log.record)
        stage->input_log.record(stage->input_log.context, stage, input_event);
}

void tr_stage_note_user(tr_stage *stage, tr_input_event_kind kind, const tr_user *user)
{
    tr_stage_note(stage, &(tr_input_event){kind, user->id,
                                           .profile = {.name = tr_input_event_text(user->name),
                                                       .roles = tr_input_event_text(user->roles),
                                                       .look = user->look,
                                                       .away = user->away,
                                                       .can_answer = user->can_answer}});
}

void tr_stage_note_mouse(tr_stage *stage, const tr_user *user, const tr_event *event)
{
    if (!stage->input_log.record)
        return;
    char *route = tr_route_to(stage->world, event->object);
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_MOUSE, user->id,
                                           .mouse = {.type = event->type,
                                                     .button = event->button,
                                                     .route = tr_input_event_text(route),
                                                     .point = event->point}});
    free(route);
}

void tr_stage_note_control(tr_stage *stage, const tr_user *user, tr_node control, const char *value)
{
    if (!stage->input_log.record)
        return;
    char *route = tr_route_to(stage->world, control);
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_CONTROL, user->id,
                                           .control = {tr_input_event_text(route), tr_input_event_text(value)}});
    free(route);
}

void tr_stage_note_place(tr_stage *stage, const tr_user *user)
{
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_PLACE, user->id,
                                           .place = {.position = tr_node_pose(stage->world, user->avatar)->position,
                                                     .angles = tr_node_angles(stage->world, user->avatar)}});
}

void tr_stage_note_pose(tr_stage *stage, const tr_user *user)
{
    tr_stage_note(stage,
                  &(tr_input_event){TR_INPUT_EVENT_POSE, user->id, .pose = *tr_node_pose(stage->world, user->avatar)});
}

void tr_stage_set_earthwork(tr_stage *stage, uint64_t id, const tr_earthwork *work)
{
    tr_world_set_earthwork(stage->world, id, work);
    tr_input_event event = {work ? TR_INPUT_EVENT_EARTHWORK : TR_INPUT_EVENT_UNEARTHWORK,
                            .earthwork = work ? *work : (tr_earthwork){0}};
    event.earthwork.id = id;
    tr_stage_note(stage, &event);
}

static void put_avatar(tr_world *world, tr_node avatar, const tr_input_event *event)
{
    if (event->kind == TR_INPUT_EVENT_POSE) {
        tr_node_set_pose(world, avatar, &event->pose);
        return;
    }
    if (!tr_same(event->place.position, tr_node_pose(world, avatar)->position))
        tr_node_set_position(world, avatar, event->place.position);
    tr_angles now = tr_node_angles(world, avatar), recorded = event->place.angles;
    if (now.yaw != recorded.yaw || now.pitch != recorded.pitch || now.roll != recorded.roll)
        tr_node_set_angles(world, avatar, recorded);
}

static void repeat_mouse(tr_stage *stage, tr_user *user, const tr_input_event *event)
{
    tr_text route = event->mouse.route;
    tr_node drawable = route.size ? tr_follow_route(stage->world, route.bytes) : TR_WORLD;
    if (drawable || !route.size)
        tr_stage_mouse(stage, user, event->mouse.type, drawable, event->mouse.point, event->mouse.button);
}

static void repeat_control(tr_stage *stage, tr_user *user, const tr_input_event *event)
{
    tr_node control = tr_follow_route(stage->world, event->control.route.bytes);
    if (control)
        tr_stage_control(stage, user, control, event->control.value.bytes);
}

static void repeat_pointer(tr_stage *stage, tr_user *user, const tr_input_event *event)
{
    tr_text route = event->pointer.route;
    tr_vec3 point = event->pointer.point, other = event->pointer.other;
    tr_node drawable = route.size ? tr_follow_route(stage->world, route.bytes) : TR_WORLD;
    if (event->kind == TR_INPUT_EVENT_GRAB && (drawable || !route.size))
        tr_stage_grab(stage, user, drawable, point, other);
    else if (event->kind == TR_INPUT_EVENT_DRAG)
        tr_stage_drag(stage, user, (tr_drag_points){point, other});
    else if (event->kind == TR_INPUT_EVENT_DROP)
        tr_stage_drop(stage, user);
    else if (event->kind == TR_INPUT_EVENT_MOVE)
        tr_stage_mouse_move(stage, user, drawable, point, other.x, other.y);
}

static void repeat_presence(tr_stage *stage, tr_user *user, const tr_input_event *event)
{
    tr_user described = {.id = event->user,
                         .name = (char *)event->profile.name.bytes,
                         .roles = (char *)event->profile.roles.bytes,
                         .look = event->profile.look,
                         .away = event->profile.away,
                         .can_answer = event->profile.can_answer};
    if (user)
        tr_stage_update_user(stage, user, &described);
    else if (event->kind == TR_INPUT_EVENT_JOIN && stage->users.count <= (size_t)2 * TR_MAX_CAPACITY)
        tr_stage_admit(stage, &described);
}

void tr_stage_repeat(tr_stage *stage, const tr_input_event *event)
{
    tr_user *user = tr_stage_user(stage, event->user);
    tr_input_event_kind kind = event->kind;
    if (kind == TR_INPUT_EVENT_EARTHWORK || kind == TR_INPUT_EVENT_UNEARTHWORK)
        tr_world_copy_earthwork(stage->world, event->earthwork);
    else if (kind == TR_INPUT_EVENT_JOIN || kind == TR_INPUT_EVENT_USER)
        repeat_presence(stage, user, event);
    else if (!user)
        return;
    else if (kind == TR_INPUT_EVENT_LEAVE)
        tr_stage_dismiss(stage, user);
    else if (kind == TR_INPUT_EVENT_KEY)
        tr_stage_user_key(stage, user, event->key.code, event->key.down);
    else if (kind == TR_INPUT_EVENT_MOUSE)
        repeat_mouse(stage, user, event);
    else if (kind == TR_INPUT_EVENT_CLICK)
        tr_stage_click(stage, user);
    else if (kind == TR_INPUT_EVENT_CONTROL)
        repeat_control(stage, user, event);
    else if (kind >= TR_INPUT_EVENT_GRAB && kind <= TR_INPUT_EVENT_MOVE)
        repeat_pointer(stage, user, event);
    else if (kind == TR_INPUT_EVENT_WHEEL)
        tr_stage_wheel(stage, user, event->amount);
    else if (kind == TR_INPUT_EVENT_CHAT)
        tr_stage_chat(stage, user, event->text.bytes);
    else if (kind == TR_INPUT_EVENT_COMMAND)
        tr_stage_command(stage, user, event->text.bytes);
    else if (kind == TR_INPUT_EVENT_ANSWER && user->question)
        tr_stage_answer(stage, user, user->question->id, event->text.bytes);
    else if (kind == TR_INPUT_EVENT_STICK)
        tr_stage_tilt_stick(stage, user, (tr_stick_side)event->stick.side, event->stick.tilt);
    else if (kind == TR_INPUT_EVENT_AIM)
        tr_stage_aim(stage, user, event->aim);
    else if (kind == TR_INPUT_EVENT_WALK)
        tr_user_walked(stage, user);
    else if ((kind == TR_INPUT_EVENT_PLACE || kind == TR_INPUT_EVENT_POSE) &&
             tr_node_exists(stage->world, user->avatar))
        put_avatar(stage->world, user->avatar, event);
}
