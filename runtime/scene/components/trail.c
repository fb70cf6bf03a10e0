#include "scene/components/trail.h"

#include "scene/blend.h"
#include "scene/components/emitter.h"
#include "scene/property.h"
#include "scene/record.h"

#include <string.h>

/* A step this many times longer than the two before it is a jump. No ease speeds up so fast. */
static const double JUMP = 20;

static tr_trail_row *row_of(const tr_world *world, tr_node node)
{
    return tr_side_row(world, TR_TRAILS, node);
}

static bool has_history(const tr_world *world, tr_node node)
{
    return tr_sparse_set_has(&world->rosters[TR_TRAIL_SET], node);
}

static void begin_history(tr_world *world, tr_node node)
{
    if (has_history(world, node))
        return;
    *(tr_trail_row *)tr_side_make(world, TR_TRAILS, node) = (tr_trail_row){.moved_at = -INFINITY};
    tr_sparse_set_add(&world->rosters[TR_TRAIL_SET], node);
}

double tr_node_trail(const tr_world *world, tr_node node)
{
    return has_history(world, node) ? row_of(world, node)->seconds : 0;
}

void tr_node_set_trail(tr_world *world, tr_node node, double seconds)
{
    double old = tr_node_trail(world, node);
    if (seconds > 0) {
        begin_history(world, node);
        row_of(world, node)->seconds = seconds;
    } else if (has_history(world, node)) {
        free(row_of(world, node)->points.items);
        tr_sparse_set_drop(&world->rosters[TR_TRAIL_SET], node);
    }
    if (seconds != old)
        tr_journal_note(world, node, TR_CHANGED(TR_PROP_TRAIL));
}

const tr_nodes *tr_world_trailing(const tr_world *world)
{
    return &world->rosters[TR_TRAIL_SET].nodes;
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

static bool last_point_is_needless(const tr_trail_row *trail, const tr_trail_point *next, double span)
{
    if (trail->points.count < 2 || next->jumped)
        return false;
    const tr_trail_point *last = &trail->points.items[trail->points.count - 1], *before = last - 1;
    bool resting = stand_alike(before, last) && stand_alike(last, next);
    return !last->jumped && (resting || last->time - before->time < span / (TR_MAX_TRAIL_POINTS - 8));
}

static void record(tr_trail_row *trail, tr_trail_point point, double span)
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
        begin_history(world, *node);
    TR_EACH (node, *tr_world_trailing(world)) {
        tr_trail_row *trail = row_of(world, *node);
        bool emits = tr_node_emitter(world, *node).preset != TR_NO_PARTICLES;
        double span = tr_max(trail->seconds, emits ? TR_LONGEST_PARTICLE_LIFE : 0);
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
        if (world->time_before < row_of(world, *node)->moved_at + row_of(world, *node)->seconds)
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
    const tr_trail_row *trail = row_of(world, node);
    tr_trail_point head = {tr_node_world_position(world, node), tr_blend_time(world)};
    path->count = 0;
    TR_EACH (point, trail->points) {
        if (point->time >= head.time) {
            head.jumped = point->jumped;
            break;
        }
        extend(path, *point, head.time - trail->seconds);
    }
    extend(path, head, head.time - trail->seconds);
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
    const tr_trail_points *points = has_history(world, node) ? &row_of(world, node)->points : &(tr_trail_points){0};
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
    if (!has_history(world, node))
        return 0;
    tr_vec3 here = tr_node_world_position(world, node);
    double reach = 0;
    TR_EACH (point, row_of(world, node)->points)
        reach = tr_max(reach, tr_distance(here, point->position));
    return reach;
}
