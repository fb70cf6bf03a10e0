/* A grab is granted as it is delivered, so that a replay settles a contest in the same way. Its handlers are chosen
 * then too, and hear the drag to its end whatever becomes of the object. */
#include "stage/dragging.h"

#include "physics/physics.h"
#include "scene/components/material.h"
#include "scene/components/physics_material.h"
#include "scene/components/sign.h"
#include "stage/input.h"
#include "stage/input_event.h"
#include "stage/simulation.h"

#include <string.h>

static void note_on(tr_stage *stage, tr_input_event event, tr_node drawable)
{
    char *route = stage->input_log.record ? tr_route_to(stage->world, drawable) : NULL;
    event.pointer.route = tr_input_event_text(route);
    tr_stage_note(stage, &event);
    free(route);
}

void tr_stage_grab(tr_stage *stage, tr_user *user, tr_node drawable, tr_vec3 point, tr_vec3 from)
{
    tr_stage_drop(stage, user);
    user->last_grab.was_granted = false;
    if (!tr_input_has_room(stage, user) || stage->is_draining)
        return;
    note_on(stage, (tr_input_event){TR_INPUT_EVENT_GRAB, user->id, .pointer = {.point = point, .other = from}},
            drawable);
    user->queued.is_dragging = true;
    user->queued.grabs++;
    tr_input_queue(stage, user, (tr_event){TR_DRAG, .object = drawable, .point = point, .drag = {true, from}});
}

void tr_stage_drag(tr_stage *stage, tr_user *user, tr_drag_points points)
{
    if (!user->queued.is_dragging)
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_DRAG, user->id,
                                           .pointer = {.point = points.view, .other = points.level}});
    tr_event *move = tr_input_coalesce(stage, user, TR_DRAG);
    move->point = points.view;
    move->drag.level = points.level;
}

void tr_stage_drop(tr_stage *stage, tr_user *user)
{
    if (!user->queued.is_dragging)
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_DROP, user->id});
    user->queued.is_dragging = false;
    tr_input_queue(stage, user, (tr_event){TR_DROP});
}

bool tr_stage_drop_all(tr_stage *stage)
{
    TR_EACH (user, stage->users)
        tr_stage_drop(stage, *user);
    return stage->holds.count && !stage->stopping && !stage->halted;
}

void tr_stage_mouse_move(tr_stage *stage, tr_user *user, tr_node drawable, tr_vec3 point, double x, double y)
{
    if (!stage->script_reads_moves || !tr_input_has_room(stage, user))
        return;
    note_on(stage, (tr_input_event){TR_INPUT_EVENT_MOVE, user->id, .pointer = {.point = point, .other = {x, y}}},
            drawable);
    tr_event *move = tr_input_coalesce(stage, user, TR_MOUSE_MOVE);
    move->object = drawable;
    move->point = point;
    move->x = x;
    move->y = y;
}

void tr_stage_wheel(tr_stage *stage, tr_user *user, double amount)
{
    if (!stage->script_reads_wheel || !tr_input_has_room(stage, user))
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_WHEEL, user->id, .amount = amount});
    tr_input_coalesce(stage, user, TR_WHEEL)->amount += amount;
}

static int compare_with_holder(const void *user, const void *hold)
{
    tr_user_id wanted = *(const tr_user_id *)user, holder = ((const tr_hold *)hold)->user;
    return (wanted > holder) - (wanted < holder);
}

/* Holds are kept in the order of their users, since each user's is looked up in every frame. */
static tr_hold *hold_of(const tr_stage *stage, tr_user_id user)
{
    return stage->holds.count
               ? bsearch(&user, stage->holds.items, stage->holds.count, sizeof(tr_hold), compare_with_holder)
               : NULL;
}

static void insert_hold(tr_stage *stage, const tr_hold *hold)
{
    TR_RESERVE(stage->holds, stage->holds.count + 1);
    tr_hold *place = &stage->holds.items[stage->holds.count++];
    for (; place > stage->holds.items && place[-1].user > hold->user; place--)
        *place = place[-1];
    *place = *hold;
}

const tr_hold *tr_stage_hold_of(const tr_stage *stage, tr_user_id user)
{
    return hold_of(stage, user);
}

static bool is_within_grasp(const tr_world *world, tr_node node, tr_user_id user)
{
    return tr_node_exists(world, node) && tr_node_shown(world, node) && tr_node_is_for(world, node, user);
}

static bool is_lost(const tr_world *world, const tr_hold *hold)
{
    return hold->object && (!is_within_grasp(world, hold->object, hold->user) ||
                            (hold->plane && tr_draggable_around(world, hold->object) != hold->object));
}

static tr_node body_to_pull(const tr_world *world, const tr_hold *hold)
{
    bool is_in_world = hold->plane && !is_lost(world, hold) && !tr_node_is_on_screen(world, hold->object);
    return is_in_world ? tr_node_rigid_root(world, hold->object) : TR_WORLD;
}

/* Whether the object itself is put where the pointer is. A press that has not moved may be a click, which has no `drop`
 * to put things right, so it must not stop an object on its way to a square. */
static bool is_carried(const tr_world *world, const tr_hold *hold)
{
    return hold->has_moved && hold->plane && !is_lost(world, hold) && !body_to_pull(world, hold);
}

bool tr_hold_follows_pointer(const tr_stage *stage, const tr_hold *hold)
{
    if (!hold->has_moved)
        return hold->plane && !body_to_pull(stage->world, hold);
    return is_carried(stage->world, hold) &&
           tr_distance(tr_dragged_position(stage->world, hold->object), hold->put) <= 1e-9 * (1 + tr_length(hold->put));
}

static bool is_taken(const tr_stage *stage, const tr_hold *wanted)
{
    const tr_world *world = stage->world;
    tr_node body = body_to_pull(world, wanted);
    TR_EACH (hold, stage->holds)
        if (hold->object && !is_lost(world, hold) &&
            (tr_node_contains(world, hold->object, wanted->object) ||
             tr_node_contains(world, wanted->object, hold->object) || (body && body == body_to_pull(world, hold))))
            return true;
    return false;
}

/* The innermost that a handler's -object matched; failing that the piece itself, unless only places are wanted. */
static tr_node object_listened_to(const tr_world *world, const tr_drag_listeners *listeners)
{
    tr_node named = TR_WORLD, piece = TR_WORLD;
    TR_EACH (each, *listeners)
        if (each->is_named && (!named || tr_node_contains(world, named, each->object)))
            named = each->object;
        else if (!each->is_named && each->type == TR_DRAG && each->object)
            piece = each->object;
    return named ? named : piece;
}

/* A `drop` handler with no -plane uses that of the first `drag` handler, and any other that of the object. */
static void settle_planes(tr_hold *hold)
{
    tr_drag_plane first = TR_NO_PLANE;
    TR_EACH (each, hold->listeners) {
        if (!each->plane)
            each->plane = each->type == TR_DROP && first ? first : hold->plane ? hold->plane : TR_VIEW_PLANE;
        first = first || each->type != TR_DRAG ? first : each->plane;
    }
}

/* False if nothing would come of dragging there. */
static bool choose_object(tr_stage *stage, tr_hold *hold, tr_node drawable)
{
    tr_node draggable = tr_draggable_around(stage->world, drawable);
    if (stage->director.list_drag_listeners)
        stage->director.list_drag_listeners(stage->director.context, drawable, &hold->listeners);
    hold->object = draggable ? draggable : object_listened_to(stage->world, &hold->listeners);
    hold->plane = draggable ? tr_node_drag_plane(stage->world, draggable) : TR_NO_PLANE;
    settle_planes(hold);
    TR_EACH (each, hold->listeners)
        each->object = each->is_named || !hold->object ? each->object : hold->object;
    return hold->object || (hold->listeners.count && hold->listeners.items[0].type == TR_DRAG);
}

static void carry(tr_stage *stage, tr_hold *hold)
{
    if (!is_carried(stage->world, hold))
        return;
    tr_vec3 moved = tr_sub(tr_drag_point_on(&hold->points, hold->plane), hold->grabbed);
    tr_set_dragged_position(stage->world, hold->object, tr_add(hold->from, moved));
    hold->put = tr_dragged_position(stage->world, hold->object);
}

/* NULL if it is refused. */
static const tr_hold *grant(tr_stage *stage, const tr_event *event)
{
    tr_hold hold = {event->user, .grabbed = event->point, .from = event->drag.from,
                    .points = {event->point, event->point}};
    if ((event->object && !is_within_grasp(stage->world, event->object, event->user)) ||
        !choose_object(stage, &hold, event->object) || (hold.object && is_taken(stage, &hold))) {
        free(hold.listeners.items);
        return NULL;
    }
    insert_hold(stage, &hold);
    return hold_of(stage, event->user);
}

static void grab(tr_stage *stage, const tr_event *event)
{
    const tr_hold *hold = grant(stage, event);
    tr_user *user = tr_stage_user(stage, event->user);
    if (!user)
        return;
    user->queued.grabs -= user->queued.grabs > 0; /* it may date from an earlier visit */
    user->last_grab.was_granted = hold != NULL;
    user->last_grab.object = hold ? hold->object : TR_WORLD;
}

static void tell_listeners(tr_stage *stage, const tr_hold *hold, tr_event_type type)
{
    TR_EACH (each, hold->listeners)
        if (each->type == type && (type == TR_DROP || !each->object || tr_node_exists(stage->world, each->object)))
            tr_stage_raise(stage, &(tr_event){type, .user = hold->user, .object = each->object,
                                              .point = tr_drag_point_on(&hold->points, each->plane),
                                              .handler = each->handler});
}

static void move(tr_stage *stage, tr_hold *hold, tr_drag_points points)
{
    bool is_first = !hold->has_moved;
    hold->points = points;
    hold->has_moved = true;
    if (is_first && is_carried(stage->world, hold))
        tr_movers_make_way(&stage->movers, hold->object,
                           &(tr_motion){TR_TWEEN, .tween.property = tr_property_by_id(TR_PROP_AT)});
    carry(stage, hold);
    tell_listeners(stage, hold, TR_DRAG);
}

static void let_go_of_body(tr_stage *stage, tr_hold *hold)
{
    if (hold->body && tr_node_exists(stage->world, hold->body))
        tr_physics_let_go(stage->simulation->physics, hold->body);
    hold->body = TR_WORLD;
}

/* A press that never moved was a click, and so has no drop. */
static void end(tr_stage *stage, tr_hold *place)
{
    tr_hold hold = *place;
    memmove(place, place + 1, (--stage->holds.count - (size_t)(place - stage->holds.items)) * sizeof hold);
    let_go_of_body(stage, &hold);
    if (hold.has_moved)
        tell_listeners(stage, &hold, TR_DROP);
    free(hold.listeners.items);
}

void tr_holds_deliver(tr_stage *stage, const tr_event *event)
{
    tr_hold *hold = hold_of(stage, event->user);
    if (event->drag.is_grab)
        grab(stage, event);
    else if (hold && (event->type == TR_DROP || is_lost(stage->world, hold)))
        end(stage, hold);
    else if (hold)
        move(stage, hold, (tr_drag_points){event->point, event->drag.level});
}

void tr_holds_end_lost(tr_stage *stage)
{
    for (size_t i = 0; i < stage->holds.count;)
        if (is_lost(stage->world, &stage->holds.items[i]))
            end(stage, &stage->holds.items[i]);
        else
            i++;
}

void tr_holds_end_all(tr_stage *stage)
{
    while (stage->holds.count)
        end(stage, stage->holds.items);
}

/* The script may give the object a mass, or take it away, at any time. */
static void pull(tr_stage *stage, tr_hold *hold)
{
    tr_physics *physics = stage->simulation->physics;
    tr_node body = body_to_pull(stage->world, hold);
    if (body != hold->body)
        let_go_of_body(stage, hold);
    if (body && !hold->body) {
        tr_vec3 moved = tr_sub(tr_dragged_position(stage->world, hold->object), hold->from);
        tr_physics_grab(physics, body, tr_add(hold->grabbed, moved), hold->plane == TR_LEVEL_PLANE);
    }
    hold->body = body;
    if (body)
        tr_physics_pull(physics, body, tr_drag_point_on(&hold->points, hold->plane));
}

void tr_holds_begin_motion(tr_stage *stage)
{
    TR_EACH (hold, stage->holds) {
        pull(stage, hold);
        if (is_carried(stage->world, hold))
            hold->kept = tr_dragged_position(stage->world, hold->object);
    }
}

void tr_holds_end_motion(tr_stage *stage)
{
    TR_EACH (hold, stage->holds)
        if (!hold->body && is_carried(stage->world, hold))
            tr_set_dragged_position(stage->world, hold->object, hold->kept);
}

void tr_holds_free(tr_stage *stage)
{
    TR_EACH (hold, stage->holds)
        free(hold->listeners.items);
    free(stage->holds.items);
}
