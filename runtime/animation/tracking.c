/* Follow and look-at constraints, applied once a frame in order of depth in the hierarchy. */
#include "animation/tracking.h"

#include "animation/steering.h"
#include "scene/node.h"
#include "scene/transform.h"

typedef struct tr_tracker {
    tr_link link;
    tr_node node, target; /* a released tracker has no target, and goes at the next update */
    tr_track_mode mode;
    tr_vec3 offset; /* from the target: in the world's frame to follow, in the target's to align */
    uint64_t serial;
    int rank;
} tracker;

static tr_affine frame_of_target(const tr_world *world, const tracker *t)
{
    tr_affine frame = t->mode == TR_TRACK_ALIGN ? tr_node_transform(world, t->target) : TR_IDENTITY;
    frame.origin = tr_node_world_position(world, t->target);
    return frame;
}

static void measure_offset(const tr_world *world, tracker *t)
{
    tr_affine frame = frame_of_target(world, t);
    tr_affine_solve(&frame, tr_sub(tr_node_world_position(world, t->node), frame.origin), &t->offset);
}

static void keep_up(tr_world *world, tracker *t)
{
    if (tr_node_contains(world, t->node, t->target))
        return; /* its own part keeps up by itself */
    tr_affine frame = frame_of_target(world, t);
    tr_node_set_world_position(world, t->node, tr_affine_point(&frame, t->offset));
    if (t->mode == TR_TRACK_ALIGN) {
        tr_axes axes = tr_node_world_axes(world, t->target);
        tr_node_set_world_facing(world, t->node, axes.forward, axes.up);
    }
}

static void apply(tr_world *world, tracker *t)
{
    if (t->mode == TR_TRACK_FOLLOW || t->mode == TR_TRACK_ALIGN)
        keep_up(world, t);
    else
        tr_aim_at(world, t->node, tr_node_world_position(world, t->target), t->mode == TR_TRACK_LEVEL);
}

static void drop_ended(tr_tracking *tracking, const tr_world *world)
{
    size_t kept = 0;
    TR_EACH (each, tracking->order) {
        tracker *t = *each;
        if (tr_node_exists(world, t->node) && tr_node_exists(world, t->target)) {
            tracking->order.items[kept++] = t;
        } else {
            tr_table_remove(&tracking->by_node, &t->link);
            free(t);
        }
    }
    tracking->order.count = kept;
    tracking->prune_at = kept * 2 + 16;
}

void tr_track(tr_tracking *tracking, tr_world *world, tr_node node, tr_node target, tr_track_mode mode)
{
    if (tracking->order.count >= tracking->prune_at)
        drop_ended(tracking, world);
    tracker *t = tr_table_find(&tracking->by_node, tr_hash_number(node));
    if (!t) {
        t = TR_NEW(tracker);
        t->serial = ++tracking->last_serial;
        tr_table_add(&tracking->by_node, &t->link, tr_hash_number(node));
        TR_PUSH(tracking->order, t);
        tracking->sorted_for = 0;
    }
    *t = (tracker){t->link, node, target, mode, .serial = t->serial, .rank = t->rank};
    measure_offset(world, t);
    apply(world, t);
}

static tracker *tracker_of(const tr_tracking *tracking, const tr_world *world, tr_node node)
{
    tracker *t = tr_table_find(&tracking->by_node, tr_hash_number(node));
    return t && tr_node_exists(world, t->target) ? t : NULL;
}

void tr_release_tracker(tr_tracking *tracking, const tr_world *world, tr_node node)
{
    tracker *t = tracker_of(tracking, world, node);
    if (t)
        t->target = TR_WORLD;
}

void tr_tracker_was_placed(tr_tracking *tracking, const tr_world *world, tr_node node)
{
    tracker *t = tracker_of(tracking, world, node);
    if (t)
        measure_offset(world, t);
}

void tr_tracker_was_moved(tr_tracking *tracking, const tr_world *world, tr_node node, tr_vec3 step)
{
    tracker *t = tracker_of(tracking, world, node);
    tr_affine frame = t ? frame_of_target(world, t) : TR_IDENTITY;
    if (t && tr_affine_solve(&frame, step, &step))
        t->offset = tr_add(t->offset, step);
}

/* Parents turn before their children aim, and cameras go last, to see where everything ended up. */
static int rank_of(const tr_world *world, tr_node node)
{
    enum { DEEPEST_RANKED = 64 };
    int rank = tr_node_kind(world, node) == TR_CAMERA ? DEEPEST_RANKED + 1 : 0;
    for (int depth = 0; node && depth < DEEPEST_RANKED; depth++, rank++)
        node = tr_node_parent(world, node);
    return rank;
}

static int compare_trackers(const void *a, const void *b)
{
    const tracker *x = *(tracker *const *)a, *y = *(tracker *const *)b;
    return x->rank != y->rank ? x->rank - y->rank : (x->serial > y->serial) - (x->serial < y->serial);
}

void tr_tracking_update(tr_tracking *tracking, tr_world *world)
{
    drop_ended(tracking, world);
    if (tracking->order.count && tracking->sorted_for != tr_world_structure_version(world) + 1) {
        TR_EACH (each, tracking->order)
            (*each)->rank = rank_of(world, (*each)->node);
        qsort(tracking->order.items, tracking->order.count, sizeof(tracker *), compare_trackers);
        tracking->sorted_for = tr_world_structure_version(world) + 1;
    }
    TR_EACH (each, tracking->order)
        apply(world, *each);
}

void tr_tracking_clear(tr_tracking *tracking)
{
    TR_EACH (each, tracking->order)
        free(*each);
    free(tracking->order.items);
    tr_table_free(&tracking->by_node);
    *tracking = (tr_tracking){0};
}
