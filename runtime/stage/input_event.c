#include "stage/input_event.h"

#include "scene/node.h"
#include "scene/outdoors/earthworks.h"
#include "scene/transform.h"
#include "stage/checksum.h"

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
    tr_stage_note(stage, &(tr_input_event){kind,
                                           user->id,
                                           {user->look, user->away, user->can_answer},
                                           {tr_input_event_text(user->name), tr_input_event_text(user->roles)}});
}

void tr_stage_note_mouse(tr_stage *stage, const tr_user *user, const tr_event *event)
{
    if (!stage->input_log.record)
        return;
    char *route = tr_route_to(stage->world, event->object);
    tr_vec3 at = event->point;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_MOUSE,
                                           user->id,
                                           {event->type - TR_MOUSE_DOWN, event->button, at.x, at.y, at.z},
                                           {tr_input_event_text(route)}});
    free(route);
}

void tr_stage_note_place(tr_stage *stage, const tr_user *user)
{
    tr_vec3 at = tr_node_pose(stage->world, user->avatar)->position;
    tr_angles angles = tr_node_angles(stage->world, user->avatar);
    tr_stage_note(
        stage,
        &(tr_input_event){TR_INPUT_EVENT_PLACE, user->id, {at.x, at.y, at.z, angles.yaw, angles.pitch, angles.roll}});
}

void tr_stage_note_pose(tr_stage *stage, const tr_user *user)
{
    const tr_pose *pose = tr_node_pose(stage->world, user->avatar);
    tr_vec3 at = pose->position, scale = pose->scale;
    tr_quat q = pose->orientation;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_POSE,
                                           user->id,
                                           {at.x, at.y, at.z, q.x, q.y, q.z, q.w, scale.x, scale.y, scale.z}});
}

void tr_stage_set_earthwork(tr_stage *stage, uint64_t id, const tr_earthwork *work)
{
    tr_world_set_earthwork(stage->world, id, work);
    if (work)
        tr_stage_note(stage,
                      &(tr_input_event){TR_INPUT_EVENT_EARTHWORK, .numbers = {(double)id, work->kind, work->x, work->z,
                                                                              work->radius, work->amount}});
    else
        tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_UNEARTHWORK, .numbers = {(double)id}});
}

tr_earthwork tr_input_event_earthwork(const tr_input_event *input_event)
{
    const double *n = input_event->numbers;
    return (tr_earthwork){(uint64_t)n[0], (tr_earthwork_kind)n[1], n[2], n[3], n[4], n[5]};
}

static void put_avatar(tr_world *world, tr_node avatar, const tr_input_event *input_event)
{
    const double *n = input_event->numbers;
    tr_vec3 at = {n[0], n[1], n[2]};
    if (input_event->kind == TR_INPUT_EVENT_POSE) {
        tr_node_set_pose(world, avatar, &(tr_pose){at, {n[3], n[4], n[5], n[6]}, {n[7], n[8], n[9]}});
        return;
    }
    if (!tr_same(at, tr_node_pose(world, avatar)->position))
        tr_node_set_position(world, avatar, at);
    tr_angles angles = tr_node_angles(world, avatar);
    if (angles.yaw != n[3] || angles.pitch != n[4] || angles.roll != n[5])
        tr_node_set_angles(world, avatar, (tr_angles){n[3], n[4], n[5]});
}

static void repeat_mouse(tr_stage *stage, tr_user *user, const tr_input_event *input_event)
{
    const double *n = input_event->numbers;
    tr_node piece = tr_follow_route(stage->world, input_event->texts[0].bytes);
    if (piece)
        tr_stage_mouse(stage, user, TR_MOUSE_DOWN + (int)n[0], piece, (tr_vec3){n[2], n[3], n[4]}, (int)n[1]);
}

static tr_user user_described(const tr_input_event *input_event)
{
    return (tr_user){.id = input_event->user,
                     .name = (char *)input_event->texts[0].bytes,
                     .roles = (char *)input_event->texts[1].bytes,
                     .look = (int)input_event->numbers[0],
                     .away = input_event->numbers[1] != 0,
                     .can_answer = input_event->numbers[2] != 0};
}

static void repeat_presence(tr_stage *stage, tr_user *user, const tr_input_event *input_event)
{
    tr_user described = user_described(input_event);
    if (user)
        tr_stage_update_user(stage, user, &described);
    else if (input_event->kind == TR_INPUT_EVENT_JOIN && stage->users.count <= (size_t)2 * TR_MAX_CAPACITY)
        tr_stage_admit(stage, &described);
}

void tr_stage_repeat(tr_stage *stage, const tr_input_event *input_event)
{
    tr_user *user = tr_stage_user(stage, input_event->user);
    tr_input_event_kind kind = input_event->kind;
    const char *text = input_event->texts[0].bytes;
    if (kind == TR_INPUT_EVENT_EARTHWORK || kind == TR_INPUT_EVENT_UNEARTHWORK)
        tr_world_copy_earthwork(stage->world, tr_input_event_earthwork(input_event));
    else if (kind == TR_INPUT_EVENT_JOIN || kind == TR_INPUT_EVENT_USER)
        repeat_presence(stage, user, input_event);
    else if (!user)
        return;
    else if (kind == TR_INPUT_EVENT_LEAVE)
        tr_stage_dismiss(stage, user);
    else if (kind == TR_INPUT_EVENT_KEY)
        tr_stage_user_key(stage, user, (tr_key)input_event->numbers[0], input_event->numbers[1] != 0);
    else if (kind == TR_INPUT_EVENT_MOUSE)
        repeat_mouse(stage, user, input_event);
    else if (kind == TR_INPUT_EVENT_CHAT)
        tr_stage_chat(stage, user, text);
    else if (kind == TR_INPUT_EVENT_COMMAND)
        tr_stage_command(stage, user, text);
    else if (kind == TR_INPUT_EVENT_ANSWER && user->question)
        tr_stage_answer(stage, user, user->question->id, text);
    else if (kind == TR_INPUT_EVENT_WALK)
        tr_user_walked(stage, user);
    else if ((kind == TR_INPUT_EVENT_PLACE || kind == TR_INPUT_EVENT_POSE) &&
             tr_node_exists(stage->world, user->avatar))
        put_avatar(stage->world, user->avatar, input_event);
}
