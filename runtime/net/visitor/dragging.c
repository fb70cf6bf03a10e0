/* A replica shows the past, which is too slow for an object in the hand. So a draggable is shown by client-side
 * prediction. One that a script or physics steers cannot be predicted, and is shown at the host's latest pose. After
 * the drop, that pose is cross-faded into the replica's, which has caught up by then. */
#include "net/visitor/dragging.h"

#include "net/visitor/control_messages.h"
#include "scene/components/physics_material.h"
#include "scene/replica_access.h"
#include "scene/transform.h"

/* In seconds. */
static const double SHORTEST_MOVE_GAP = 1.0 / 90, REPEAT_GAP = 1, SMOOTHING_TIME = 0.025;
static const double FADE_AFTER = 0.4, REFUSAL_FADE = 0.15;

const tr_visitor_drag_state *tr_visitor_latest_drag(const tr_visitor *v)
{
    return &v->drag;
}

void tr_visitor_forget_drag(tr_visitor *v)
{
    tr_visitor_undo_drag_prediction(v);
    v->drag = (tr_visitor_drag_state){v->drag.number, .is_over = true, .now = v->drag.now};
}

void tr_visitor_grab(tr_visitor *v, tr_node drawable, tr_vec3 point)
{
    const tr_world *world = tr_visitor_world(v);
    tr_node draggable = tr_draggable_around(world, drawable);
    tr_vec3 from = draggable ? tr_dragged_position(world, draggable) : TR_ZERO;
    tr_visitor_drop(v);
    tr_visitor_drag_state *drag = &v->drag, earlier = *drag;
    tr_visitor_forget_drag(v);
    drag->number++;
    if (!tr_visitor_is_admitted(v))
        return;
    *drag = (tr_visitor_drag_state){
        drag->number, true, .grabbed = point, .from = from, {point, point}, .now = drag->now, .sent_at = drag->now};
    if (v->replica && draggable && !tr_node_rigid_root(world, draggable)) {
        drag->object = draggable;
        drag->plane = tr_node_drag_plane(world, draggable);
    } else if (earlier.object && drawable && tr_node_exists(world, earlier.object) &&
               tr_node_contains(world, earlier.object, drawable)) {
        /* Taken up again while it is still ahead of the replica, it must not jump back. */
        drag->object = earlier.object;
        drag->latest = drag->smoothed = earlier.smoothed;
        drag->has_latest = drag->is_shown = earlier.is_shown;
    }
    tr_grab_message grab = {drag->number, tr_visitor_id_near(v, drawable), {true, point}, {draggable != 0, from}};
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_GRAB, .grab = grab});
}

/* With no points it only shows that the visitor is still there. */
static void send_move(tr_visitor *v)
{
    tr_visitor_drag_state *drag = &v->drag;
    tr_drag_message move = {{drag->is_unsent, drag->points.view}, {drag->is_unsent, drag->points.level}};
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_DRAG, .drag = move});
    drag->is_unsent = false;
    drag->sent_at = drag->now;
}

static void send_move_if_due(tr_visitor *v)
{
    const tr_visitor_drag_state *drag = &v->drag;
    double gap = !drag->is_unsent ? REPEAT_GAP : v->replica ? SHORTEST_MOVE_GAP : 0;
    if (drag->is_pressed && drag->now >= drag->sent_at + gap)
        send_move(v);
}

void tr_visitor_drag(tr_visitor *v, tr_drag_points points)
{
    tr_visitor_drag_state *drag = &v->drag;
    if (!drag->is_pressed || (tr_same(points.view, drag->points.view) && tr_same(points.level, drag->points.level)))
        return;
    drag->points = points;
    drag->has_moved = drag->is_unsent = true;
    send_move_if_due(v);
}

void tr_visitor_drop(tr_visitor *v)
{
    if (!v->drag.is_pressed)
        return;
    if (v->drag.is_unsent)
        send_move(v);
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_DROP});
    v->drag.is_pressed = false;
}

void tr_visitor_move_pointer(tr_visitor *v, tr_node drawable, tr_vec3 point, double x, double y)
{
    tr_move_message move = {tr_visitor_id_near(v, drawable), {true, point}, {true, x}, {true, y}};
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_MOVE, .move = move});
}

void tr_visitor_turn_wheel(tr_visitor *v, double amount)
{
    tr_visitor_send(v, &(tr_message){TR_MESSAGE_WHEEL, .wheel = {{true, amount}}});
}

static bool is_sane(tr_message_point point, double most)
{
    return point.given && tr_finite(point.value) && tr_largest(tr_abs(point.value)) <= most;
}

static void take_pose(tr_visitor *v, const tr_held_message *message)
{
    tr_visitor_drag_state *drag = &v->drag;
    tr_node object = v->replica && message->object ? tr_visitor_node(v, message->object) : TR_WORLD;
    if (!object || !is_sane(message->at, TR_MAX_DISTANCE) || !is_sane(message->forward, 2) || !is_sane(message->up, 2))
        return;
    if (object != drag->object) {
        tr_visitor_undo_drag_prediction(v);
        drag->is_shown = false;
    }
    if (object != drag->object || message->steered || message->over)
        drag->plane = TR_NO_PLANE;
    drag->object = object;
    drag->latest = (tr_held_pose){message->at.value, message->forward.value, message->up.value};
    drag->has_latest = true;
}

void tr_visitor_hear_held(tr_visitor *v, const tr_held_message *message)
{
    tr_visitor_drag_state *drag = &v->drag;
    if (message->drag != drag->number || (drag->is_over && !drag->object))
        return;
    take_pose(v, message);
    drag->was_granted |= message->granted;
    if (message->over && !drag->is_over) {
        drag->is_over = true;
        drag->is_pressed = false;
        drag->ended_at = drag->now;
    }
}

void tr_visitor_undo_drag_prediction(tr_visitor *v)
{
    tr_visitor_drag_state *drag = &v->drag;
    bool was_kept = drag->replicated.is_kept;
    drag->replicated.is_kept = false;
    tr_world *world = tr_visitor_world(v);
    if (!was_kept || !tr_node_exists(world, drag->object))
        return;
    /* A packet that could not wait may have moved it since. */
    const tr_pose *pose = tr_node_pose(world, drag->object);
    if (tr_same(pose->position, drag->replicated.shown.position))
        tr_node_set_position(world, drag->object, drag->replicated.pose.position);
    if (tr_quat_degrees_between(pose->orientation, drag->replicated.pose.orientation) == 0)
        return;
    if (drag->replicated.keeps_angles)
        tr_node_set_angles(world, drag->object, drag->replicated.angles);
    else
        tr_node_copy_orientation(world, drag->object, drag->replicated.pose.orientation);
}

static tr_held_pose pose_of(const tr_world *world, tr_node node)
{
    tr_axes axes = tr_node_world_axes(world, node);
    return (tr_held_pose){tr_dragged_position(world, node), axes.forward, axes.up};
}

static tr_held_pose mixed(tr_held_pose from, tr_held_pose to, double share)
{
    return (tr_held_pose){tr_mix(from.at, to.at, share), tr_mix(from.forward, to.forward, share),
                          tr_mix(from.up, to.up, share)};
}

static void show(tr_world *world, tr_visitor_drag_state *drag, tr_held_pose pose)
{
    tr_node node = drag->object;
    tr_held_pose present = pose_of(world, node);
    drag->replicated.pose = *tr_node_pose(world, node);
    drag->replicated.angles = tr_node_angles(world, node);
    drag->replicated.keeps_angles = tr_node_keeps_angles(world, node);
    drag->replicated.is_kept = true;
    if (tr_distance(pose.forward, present.forward) + tr_distance(pose.up, present.up) > 1e-6)
        tr_node_set_world_facing(world, node, pose.forward, pose.up);
    tr_set_dragged_position(world, node, pose.at);
    drag->replicated.shown = *tr_node_pose(world, node);
}

/* From 0 to 1: how much of the replica's own pose is shown. */
static double share_of_replica(const tr_visitor_drag_state *drag)
{
    double since = drag->is_over ? drag->now - drag->ended_at : 0;
    return tr_smooth_clamped(drag->has_latest ? (since - FADE_AFTER) / (TR_HELD_AFTER_DROP - FADE_AFTER)
                                              : since / REFUSAL_FADE);
}

static void predict(tr_world *world, tr_visitor_drag_state *drag, double seconds)
{
    tr_held_pose replicated = pose_of(world, drag->object);
    /* Until the first move, the host lets the object go on as it was. */
    if (drag->plane && (drag->has_moved || !drag->has_latest)) {
        drag->smoothed = replicated;
        drag->smoothed.at = tr_add(drag->from, tr_sub(tr_drag_point_on(&drag->points, drag->plane), drag->grabbed));
    } else if (drag->has_latest) {
        drag->smoothed =
            mixed(drag->latest, drag->is_shown ? drag->smoothed : replicated, exp(-seconds / SMOOTHING_TIME));
    } else {
        return;
    }
    drag->is_shown = true;
    show(world, drag, mixed(drag->smoothed, replicated, share_of_replica(drag)));
}

void tr_visitor_advance_drag(tr_visitor *v, double now)
{
    tr_visitor_drag_state *drag = &v->drag;
    double seconds = tr_max(now - drag->now, 0);
    drag->now = now;
    send_move_if_due(v);
    if (drag->object && (!tr_node_exists(tr_visitor_world(v), drag->object) || share_of_replica(drag) >= 1))
        drag->object = TR_WORLD;
    if (drag->object)
        predict(tr_visitor_world(v), drag, seconds);
}
