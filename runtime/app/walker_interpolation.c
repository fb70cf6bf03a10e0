/* Interpolates walkers' poses between a host's ticks. */
#include "app/walker_interpolation.h"

#include "net/publish/publisher.h"
#include "scene/blend.h"
#include "scene/node.h"
#include "scene/transform.h"

/* A longer move than a run makes in this many seconds is a teleport. */
static const double LONGEST_STRIDE = 0.5;

static tr_pose pose_at(const tr_interpolation *interpolation, double time)
{
    double share = tr_clamp((time - interpolation->since) * TR_TICKS_A_SECOND, 0, 1);
    return (tr_pose){tr_mix(interpolation->from.position, interpolation->to.position, share),
                     tr_quat_mix(interpolation->from.orientation, interpolation->to.orientation, share),
                     interpolation->to.scale};
}

static tr_interpolation follow(const tr_interpolation *last, const tr_stage *stage, tr_node avatar)
{
    tr_pose now = *tr_node_pose(stage->world, avatar);
    if (!last || tr_distance(last->to.position, now.position) > 2 * stage->rules.walk.speed * LONGEST_STRIDE)
        return (tr_interpolation){avatar, now, now, stage->time};
    tr_quat a = now.orientation, b = last->to.orientation;
    if (tr_same(last->to.position, now.position) && a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
        return (tr_interpolation){avatar, last->from, now, last->since};
    double before = stage->time - stage->dt;
    return (tr_interpolation){avatar, pose_at(last, before), now, before};
}

void tr_walker_interpolations_update(tr_interpolations *interpolations, const tr_stage *stage)
{
    tr_interpolations next = {0};
    size_t i = 0; /* users keep their order */
    TR_EACH (user, stage->users) {
        tr_node avatar = (*user)->avatar;
        if (!tr_node_exists(stage->world, avatar))
            continue;
        while (i < interpolations->count && interpolations->items[i].avatar != avatar)
            i++;
        TR_PUSH(next, follow(i < interpolations->count ? &interpolations->items[i] : NULL, stage, avatar));
    }
    free(interpolations->items);
    *interpolations = next;
}

void tr_walker_interpolations_show(const tr_interpolations *interpolations, tr_world *world)
{
    TR_EACH (interpolation, *interpolations) {
        tr_pose pose = pose_at(interpolation, tr_blend_time(world));
        if (tr_node_exists(world, interpolation->avatar))
            tr_blend_show_as(world, interpolation->avatar, &pose);
    }
}
