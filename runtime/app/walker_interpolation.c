#include "app/walker_interpolation.h"

#include "net/publish/publisher.h"
#include "scene/blend.h"
#include "scene/node.h"
#include "scene/transform.h"

/* A longer move than a run makes in this many seconds is a teleport. */
static const double LONGEST_STRIDE = 0.5;

static tr_pose pose_at(const tr_glide *glide, double time)
{
    double share = tr_clamp((time - glide->since) * TR_ROUNDS_A_SECOND, 0, 1);
    return (tr_pose){tr_mix(glide->from.position, glide->to.position, share),
                     tr_quat_mix(glide->from.orientation, glide->to.orientation, share), glide->to.scale};
}

static tr_glide follow(const tr_glide *last, const tr_stage *stage, tr_node avatar)
{
    tr_pose now = *tr_node_pose(stage->world, avatar);
    if (!last || tr_distance(last->to.position, now.position) > 2 * stage->rules.walk.speed * LONGEST_STRIDE)
        return (tr_glide){avatar, now, now, stage->time};
    tr_quat a = now.orientation, b = last->to.orientation;
    if (tr_same(last->to.position, now.position) && a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
        return (tr_glide){avatar, last->from, now, last->since};
    double before = stage->time - stage->dt;
    return (tr_glide){avatar, pose_at(last, before), now, before};
}

void tr_glides_update(tr_glides *glides, const tr_stage *stage)
{
    tr_glides next = {0};
    size_t i = 0; /* users keep their order */
    TR_EACH (user, stage->users) {
        tr_node avatar = (*user)->avatar;
        if (!tr_node_exists(stage->world, avatar))
            continue;
        while (i < glides->count && glides->items[i].avatar != avatar)
            i++;
        TR_PUSH(next, follow(i < glides->count ? &glides->items[i] : NULL, stage, avatar));
    }
    free(glides->items);
    *glides = next;
}

void tr_glides_show(const tr_glides *glides, tr_world *world)
{
    TR_EACH (glide, *glides) {
        tr_pose pose = pose_at(glide, tr_blend_time(world));
        if (tr_node_exists(world, glide->avatar))
            tr_blend_show_as(world, glide->avatar, &pose);
    }
}
