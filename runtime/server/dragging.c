/* Whoever holds an object is told its pose after every frame, apart from the ticks, so that they see it at once. */
#include "server/dragging.h"

#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/transform.h"
#include "server/state.h"
#include "stage/dragging.h"

/* A drag may go this many times as far as its start is from the user. */
static const double DRAG_REACH = 50;

/* How far an object may have gone between being seen and being grabbed. */
static const double GRAB_SLACK = 10;

/* In seconds. A client repeats its drag while it holds still, so silence means that its connection is lost. */
static const double LONGEST_DRAG_SILENCE = 10;

static const double MOST_NOTCHES_AT_ONCE = 100, WIDEST_SCREEN = TR_SCREEN_HEIGHT * TR_MAX_STAGE_SIDE;

enum { MOST_BACKLOG_FOR_POSES = 16 << 10 };

static bool is_point(tr_message_point point)
{
    return point.given && !point.mistyped && tr_finite(point.value) &&
           tr_largest(tr_abs(point.value)) <= TR_MAX_DISTANCE;
}

static bool is_number(tr_message_number number, double most)
{
    return number.given && !number.mistyped && fabs(number.value) <= most;
}

/* The host knows neither how they have orbited nor where the camera is behind their avatar. */
static tr_vec3 position_of(const tr_peer *peer)
{
    const tr_stage *stage = peer->host->stage;
    tr_node seat = tr_user_camera(stage, peer->user);
    if (!seat)
        seat = peer->user->avatar;
    return tr_node_exists(stage->world, seat) ? tr_node_world_position(stage->world, seat) : TR_ZERO;
}

static tr_vec3 held_within(tr_vec3 point, tr_vec3 centre, double reach)
{
    double distance = tr_distance(point, centre);
    return distance > reach ? tr_mix(centre, point, reach / distance) : point;
}

/* Where they saw it, if that is likely. A claim cannot take it off its plane. */
static tr_vec3 start_of(const tr_world *world, tr_node draggable, tr_message_point claimed)
{
    tr_vec3 present = tr_dragged_position(world, draggable), seen = claimed.value;
    if (!is_point(claimed) || tr_distance(present, seen) > GRAB_SLACK)
        return present;
    if (tr_node_is_on_screen(world, draggable))
        seen.z = present.z;
    else if (tr_node_drag_plane(world, draggable) == TR_LEVEL_PLANE)
        seen.y = present.y;
    return seen;
}

void tr_peer_grab(tr_peer *peer, const tr_grab_message *message, tr_node drawable, tr_vec3 point)
{
    const tr_world *world = peer->host->stage->world;
    tr_stage_drop(peer->host->stage, peer->user);
    peer->drag = (tr_peer_drag){message->drag, .heard_at = peer->host->now};
    if (!message->drag || !is_point(message->point) || (message->object && !drawable))
        return;
    tr_peer_drag *drag = &peer->drag;
    tr_node draggable = tr_draggable_around(world, drawable);
    tr_vec3 from = draggable ? start_of(world, draggable, message->from) : TR_ZERO;
    drag->grabbed = point;
    drag->is_on_screen = drawable && tr_node_is_on_screen(world, drawable);
    drag->reach = DRAG_REACH * (drag->is_on_screen ? 1 : tr_max(tr_distance(position_of(peer), drag->grabbed), 1));
    drag->is_valid = is_point((tr_message_point){true, from}) && is_point((tr_message_point){true, point});
    if (drag->is_valid)
        tr_stage_grab(peer->host->stage, peer->user, drawable, drag->grabbed, from);
}

void tr_peer_drag_to(tr_peer *peer, const tr_drag_message *message)
{
    tr_peer_drag *drag = &peer->drag;
    drag->heard_at = peer->host->now;
    if (!is_point(message->point) || !is_point(message->level))
        return;
    tr_drag_points points = {message->point.value, message->level.value};
    double reach = drag->reach;
    if (drag->is_on_screen) {
        points.view.z = 0;
        points.level = points.view;
    } else {
        points.level.y = drag->grabbed.y;
        reach += tr_distance(position_of(peer), drag->grabbed); /* a walker may carry it any distance */
    }
    points.view = held_within(points.view, drag->grabbed, reach);
    points.level = held_within(points.level, drag->grabbed, reach);
    tr_stage_drag(peer->host->stage, peer->user, points);
}

void tr_peer_move_pointer(tr_peer *peer, const tr_move_message *message, tr_node drawable, tr_vec3 point)
{
    if (is_point(message->point) && is_number(message->x, WIDEST_SCREEN) && is_number(message->y, WIDEST_SCREEN))
        tr_stage_mouse_move(peer->host->stage, peer->user, drawable, point, message->x.value, message->y.value);
}

void tr_peer_turn_wheel(tr_peer *peer, const tr_wheel_message *message)
{
    if (is_number(message->amount, MOST_NOTCHES_AT_ONCE))
        tr_stage_wheel(peer->host->stage, peer->user, message->amount.value);
}

static void describe_pose(const tr_peer *peer, tr_held_message *held)
{
    const tr_world *world = peer->host->stage->world;
    tr_node object = peer->user->last_grab.object;
    if (!peer->viewer || !object || !tr_node_exists(world, object) || !tr_node_shown(world, object) ||
        !tr_node_is_for(world, object, peer->user->id))
        return;
    uint64_t id = tr_publisher_id(peer->host->publisher, object);
    if (tr_viewer_node(peer->viewer, id) != object)
        return;
    tr_axes axes = tr_node_world_axes(world, object);
    held->object = id;
    held->at = (tr_message_point){true, tr_dragged_position(world, object)};
    held->forward = (tr_message_point){true, axes.forward};
    held->up = (tr_message_point){true, axes.up};
}

static void send_held(tr_peer *peer, bool is_urgent)
{
    tr_peer_drag *drag = &peer->drag;
    if (!peer->link.send || (!is_urgent && tr_peer_backlog(peer) > MOST_BACKLOG_FOR_POSES))
        return;
    bool is_granted = drag->is_valid && peer->user->last_grab.was_granted;
    tr_message message = {TR_MESSAGE_HELD, .held = {drag->number, is_granted, drag->is_steered, drag->is_over}};
    if (is_granted)
        describe_pose(peer, &message.held);
    tr_buffer text = tr_message_write(&message);
    uint64_t hash = tr_hash_bytes(text.items, text.count);
    if (hash != drag->told)
        tr_peer_post(peer, &text, TR_CONTROL_MESSAGE);
    drag->told = hash;
    free(text.items);
}

void tr_peer_follow_drag(tr_peer *peer)
{
    tr_host *host = peer->host;
    tr_peer_drag *drag = &peer->drag;
    if (!drag->number)
        return;
    if (!host->options.alone && host->now > drag->heard_at + LONGEST_DRAG_SILENCE)
        tr_stage_drop(host->stage, peer->user);
    if (peer->user->queued.grabs)
        return;
    const tr_hold *hold = drag->is_valid ? tr_stage_hold_of(host->stage, peer->user->id) : NULL;
    bool has_just_ended = !hold && !drag->is_over;
    if (hold && !drag->is_over) {
        drag->is_steered |= !tr_hold_follows_pointer(host->stage, hold);
    } else if (has_just_ended) {
        drag->is_over = true;
        drag->ended_at = host->now;
    }
    send_held(peer, has_just_ended);
    if (drag->is_over && host->now > drag->ended_at + TR_HELD_AFTER_DROP)
        *drag = (tr_peer_drag){0};
}
