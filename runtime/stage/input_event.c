#include "stage/input_event.h"

#include "scene/outdoors/earthworks.h"
#include "scene/node.h"
#include "scene/transform.h"
#include "stage/checksum.h"

#include <string.h>

tr_text tr_deed_text(const char *text)
{
    return text ? (tr_text){text, strlen(text)} : TR_NO_TEXT;
}

void tr_stage_note(tr_stage *stage, const tr_deed *deed)
{
    if (stage->audience.witness)
        stage->audience.witness(stage->audience.context, stage, deed);
}

void tr_stage_note_user(tr_stage *stage, tr_deed_kind kind, const tr_user *user)
{
    tr_stage_note(stage, &(tr_deed){kind,
                                    user->id,
                                    {user->look, user->away, user->can_answer},
                                    {tr_deed_text(user->name), tr_deed_text(user->roles)}});
}

void tr_stage_note_mouse(tr_stage *stage, const tr_user *user, const tr_event *event)
{
    if (!stage->audience.witness)
        return;
    char *route = tr_route_to(stage->world, event->object);
    tr_vec3 at = event->point;
    tr_stage_note(stage, &(tr_deed){TR_DEED_MOUSE,
                                    user->id,
                                    {event->type - TR_MOUSE_DOWN, event->button, at.x, at.y, at.z},
                                    {tr_deed_text(route)}});
    free(route);
}

void tr_stage_note_place(tr_stage *stage, const tr_user *user)
{
    tr_vec3 at = tr_node_pose(stage->world, user->avatar)->position;
    tr_angles angles = tr_node_angles(stage->world, user->avatar);
    tr_stage_note(stage,
                  &(tr_deed){TR_DEED_PLACE, user->id, {at.x, at.y, at.z, angles.yaw, angles.pitch, angles.roll}});
}

void tr_stage_note_pose(tr_stage *stage, const tr_user *user)
{
    const tr_pose *pose = tr_node_pose(stage->world, user->avatar);
    tr_vec3 at = pose->position, scale = pose->scale;
    tr_quat q = pose->orientation;
    tr_stage_note(
        stage, &(tr_deed){TR_DEED_POSE, user->id, {at.x, at.y, at.z, q.x, q.y, q.z, q.w, scale.x, scale.y, scale.z}});
}

void tr_stage_set_earthwork(tr_stage *stage, uint64_t id, const tr_earthwork *work)
{
    tr_world_set_earthwork(stage->world, id, work);
    if (work)
        tr_stage_note(stage, &(tr_deed){TR_DEED_EARTHWORK, .numbers = {(double)id, work->kind, work->x, work->z,
                                                                       work->radius, work->amount}});
    else
        tr_stage_note(stage, &(tr_deed){TR_DEED_UNEARTHWORK, .numbers = {(double)id}});
}

tr_earthwork tr_deed_earthwork(const tr_deed *deed)
{
    const double *n = deed->numbers;
    return (tr_earthwork){(uint64_t)n[0], (tr_earthwork_kind)n[1], n[2], n[3], n[4], n[5]};
}

static void put_avatar(tr_world *world, tr_node avatar, const tr_deed *deed)
{
    const double *n = deed->numbers;
    tr_vec3 at = {n[0], n[1], n[2]};
    if (deed->kind == TR_DEED_POSE) {
        tr_node_set_pose(world, avatar, &(tr_pose){at, {n[3], n[4], n[5], n[6]}, {n[7], n[8], n[9]}});
        return;
    }
    if (!tr_same(at, tr_node_pose(world, avatar)->position))
        tr_node_set_position(world, avatar, at);
    tr_angles angles = tr_node_angles(world, avatar);
    if (angles.yaw != n[3] || angles.pitch != n[4] || angles.roll != n[5])
        tr_node_set_angles(world, avatar, (tr_angles){n[3], n[4], n[5]});
}

static void repeat_mouse(tr_stage *stage, tr_user *user, const tr_deed *deed)
{
    const double *n = deed->numbers;
    tr_node piece = tr_follow_route(stage->world, deed->texts[0].bytes);
    if (piece)
        tr_stage_mouse(stage, user, TR_MOUSE_DOWN + (int)n[0], piece, (tr_vec3){n[2], n[3], n[4]}, (int)n[1]);
}

static tr_user user_described(const tr_deed *deed)
{
    return (tr_user){.id = deed->user,
                     .name = (char *)deed->texts[0].bytes,
                     .roles = (char *)deed->texts[1].bytes,
                     .look = (int)deed->numbers[0],
                     .away = deed->numbers[1] != 0,
                     .can_answer = deed->numbers[2] != 0};
}

static void repeat_presence(tr_stage *stage, tr_user *user, const tr_deed *deed)
{
    tr_user described = user_described(deed);
    if (user)
        tr_stage_update_user(stage, user, &described);
    else if (deed->kind == TR_DEED_JOIN && stage->users.count <= (size_t)2 * TR_MAX_CAPACITY)
        tr_stage_admit(stage, &described);
}

void tr_stage_repeat(tr_stage *stage, const tr_deed *deed)
{
    tr_user *user = tr_stage_user(stage, deed->user);
    tr_deed_kind kind = deed->kind;
    const char *text = deed->texts[0].bytes;
    if (kind == TR_DEED_EARTHWORK || kind == TR_DEED_UNEARTHWORK)
        tr_world_copy_earthwork(stage->world, tr_deed_earthwork(deed));
    else if (kind == TR_DEED_JOIN || kind == TR_DEED_USER)
        repeat_presence(stage, user, deed);
    else if (!user)
        return;
    else if (kind == TR_DEED_LEAVE)
        tr_stage_dismiss(stage, user);
    else if (kind == TR_DEED_KEY)
        tr_stage_user_key(stage, user, (tr_key)deed->numbers[0], deed->numbers[1] != 0);
    else if (kind == TR_DEED_MOUSE)
        repeat_mouse(stage, user, deed);
    else if (kind == TR_DEED_CHAT)
        tr_stage_chat(stage, user, text);
    else if (kind == TR_DEED_COMMAND)
        tr_stage_command(stage, user, text);
    else if (kind == TR_DEED_ANSWER && user->question)
        tr_stage_answer(stage, user, user->question->id, text);
    else if (kind == TR_DEED_WALK)
        tr_user_walked(stage, user);
    else if ((kind == TR_DEED_PLACE || kind == TR_DEED_POSE) && tr_node_exists(stage->world, user->avatar))
        put_avatar(stage->world, user->avatar, deed);
}
