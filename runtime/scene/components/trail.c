/* Records where objects have been, for trails and particles. */
#include "scene/components/trail.h"

#include "scene/blend.h"
#include "scene/component.h"
#include "scene/components/emitter.h"

#include <string.h>

/* A step this many times longer than the two before it is a jump. No ease speeds up so fast. */
static const double JUMP = 20;

static void begin_history(tr_world *world, tr_node node, void *row)
{
    ((tr_trail *)row)->history = (tr_trail_history){.moved_at = -INFINITY};
}

static void release_history(tr_world *world, tr_node node, void *row)
{
    free(((tr_trail *)row)->history.points.items);
}

const tr_component TR_TRAIL_DESCRIPTOR = {sizeof(tr_trail), .flags = TR_LISTED | TR_DROPPED_AT_DEFAULT,
                                          .added = begin_history, .copy = begin_history, .release = release_history};

/* Empty for an object that has none. */
static const tr_trail_history *history_of(const tr_world *world, tr_node node)
{
    return &((const tr_trail *)tr_component_read(world, node, TR_TRAIL_COMPONENT))->history;
}

double tr_node_trail(const tr_world *world, tr_node node)
{
    return ((const tr_trail *)tr_component_read(world, node, TR_TRAIL_COMPONENT))->seconds;
}

void tr_node_set_trail(tr_world *world, tr_node node, double seconds)
{
    if (seconds != tr_node_trail(world, node))
        tr_journal_note(world, node, TR_CHANGED(TR_PROP_TRAIL));
    tr_component_set_field(world, node, tr_property_by_id(TR_PROP_TRAIL), &(tr_value){.number = seconds});
}

const tr_nodes *tr_world_trailing(const tr_world *world)
{
    return tr_component_members(world, TR_TRAIL_COMPONENT);
}

/* Keeps one point from before `time`, for the tail to be found from, and leaves room for one more. */
static void forget_before(tr_trail_points *points, double time)
{
    size_t old = points->count == TR_MAX_TRAIL_POINTS;
    while (old + 1 < points->count && points->items[old + 1].time <= time)
        old++;
    points->count -= old;
    if (old)
        memmove(points->items, points->items + old, points->count * sizeof *points->items);
}

static bool stand_alike(const tr_trail_point *a, const tr_trail_point *b)
{
    const tr_quat *x = &a->orientation, *y = &b->orientation;
    return tr_same(a->position, b->position) && x->x == y->x && x->y == y->y && x->z == y->z && x->w == y->w;
}

static bool last_point_is_needless(const tr_trail_history *trail, const tr_trail_point *next, double span)
{
    if (trail->points.count < 2 || next->jumped)
        return false;
    const tr_trail_point *last = &trail->points.items[trail->points.count - 1], *before = last - 1;
    bool resting = stand_alike(before, last) && stand_alike(last, next);
    return !last->jumped && (resting || last->time - before->time < span / (TR_MAX_TRAIL_POINTS - 8));
}

static void record(tr_trail_history *trail, tr_trail_point point, double span)
{
    tr_trail_points *points = &trail->points;
    double step = points->count ? tr_distance(points->items[points->count - 1].position, point.position) : 0;
    double *steps = trail->last_steps;
    point.jumped = tr_min(steps[0], steps[1]) > 0 && step > JUMP * tr_max(steps[0], steps[1]);
    steps[0] = steps[1];
    steps[1] = step;
    if (step > 0)
        trail->moved_at = point.time;
    points->count -= last_point_is_needless(trail, &point, span);
    TR_PUSH(*points, point);
}

/* A ribbon has no use for an orientation, so only an emitter's is worked out. */
static tr_trail_point present_point(const tr_world *world, tr_node node, bool emits)
{
    return (tr_trail_point){tr_node_world_position(world, node), tr_blend_time(world),
                            .orientation = emits ? tr_quat_from_axes(tr_node_world_axes(world, node)) : TR_NO_TURN};
}

void tr_trails_record(tr_world *world)
{
    TR_EACH (node, *tr_world_emitters(world))
        tr_components_add(world, *node, TR_WITH(TR_TRAIL_COMPONENT));
    TR_EACH (node, *tr_world_trailing(world)) {
        tr_trail *row = tr_component_row(world, *node, TR_TRAIL_COMPONENT);
        tr_trail_history *trail = &row->history;
        bool emits = tr_node_emitter(world, *node).preset != TR_NO_PARTICLES;
        double span = tr_max(row->seconds, emits ? TR_LONGEST_PARTICLE_LIFE : 0);
        tr_trail_point point = present_point(world, *node, emits);
        if (span > 0 && tr_node_shown(world, *node) && tr_finite(point.position)) {
            forget_before(&trail->points, world->time_before - span);
            record(trail, point, span);
        } else {
            trail->points.count = 0;
            trail->moved_at = -INFINITY;
        }
    }
}

bool tr_trails_are_changing(const tr_world *world)
{
    TR_EACH (node, *tr_world_trailing(world))
        if (world->time_before < history_of(world, *node)->moved_at + tr_node_trail(world, *node))
            return true;
    return false;
}

static void extend(tr_trail_points *path, tr_trail_point point, double tail_time)
{
    if (path->count == 1 && path->items[0].time < tail_time) {
        tr_trail_point *tail = path->items;
        if (point.time <= tail_time || point.jumped) {
            *tail = point;
            return;
        }
        tail->position = tr_mix(tail->position, point.position, (tail_time - tail->time) / (point.time - tail->time));
        tail->time = tail_time;
    }
    TR_PUSH(*path, point);
}

void tr_trail_path(const tr_world *world, tr_node node, tr_trail_points *path)
{
    const tr_trail_history *trail = history_of(world, node);
    tr_trail_point head = {tr_node_world_position(world, node), tr_blend_time(world)};
    double tail_time = head.time - tr_node_trail(world, node);
    path->count = 0;
    TR_EACH (point, trail->points) {
        if (point->time >= head.time) {
            head.jumped = point->jumped;
            break;
        }
        extend(path, *point, tail_time);
    }
    extend(path, head, tail_time);
}

/* The first point that is not earlier than `time`; or the count. */
static size_t first_point_from(const tr_trail_points *points, double time)
{
    size_t low = 0, high = points->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (points->items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tr_trail_point tr_node_as_it_was(const tr_world *world, tr_node node, double time)
{
    const tr_trail_points *points = &history_of(world, node)->points;
    size_t next = first_point_from(points, time);
    /* In the frame that is being shown, nothing has been recorded yet. */
    tr_trail_point to = next < points->count ? points->items[next] : present_point(world, node, true);
    if (next == 0 || time >= to.time - TR_INSTANT)
        return to;
    const tr_trail_point *from = &points->items[next - 1];
    if (to.jumped || stand_alike(from, &to))
        return *from;
    double share = (time - from->time) / (to.time - from->time);
    return (tr_trail_point){tr_mix(from->position, to.position, share), time,
                            .orientation = tr_quat_mix(from->orientation, to.orientation, share)};
}

double tr_node_history_reach(const tr_world *world, tr_node node)
{
    if (!history_of(world, node)->points.count)
        return 0;
    tr_vec3 here = tr_node_world_position(world, node);
    double reach = 0;
    TR_EACH (point, history_of(world, node)->points)
        reach = tr_max(reach, tr_distance(here, point->position));
    return reach;
}
