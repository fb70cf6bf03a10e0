/* Interpolates poses between the last frame and this one, for drawing. */
#include "scene/blend.h"

#include "scene/component.h"

/* Motion that starts from rest at even acceleration triples its first step. */
static const double LARGEST_SPEED_UP = 4;

/* About 5 degrees, below which mixing linearly is out by less than a thousandth of a degree. */
static const double SMALL_TURN = 0.044;

/* How far an object moved in the last frame in which it moved. `turn` is the distance between the quaternions, which
 * grows almost as the angle does and needs no trigonometry. */
typedef struct {
    uint64_t frame;
    double distance, turn, growth;
} pace_row;

const tr_component TR_PACE_DESCRIPTOR = {sizeof(pace_row), .flags = TR_NOT_CLONED};

void tr_blend_enable(tr_world *world)
{
    world->keeps_poses = true;
}
bool tr_blend_has_motion(const tr_world *world)
{
    return world->poses_before.count > 0 || tr_world_is_animating(world);
}

void tr_blend_keep_pose(tr_world *world, tr_node node)
{
    tr_record *record = tr_record_of(world, node);
    if (record->change && tr_mask_has(world->journal.items[record->change - 1].what, TR_CREATED_BIT))
        return;
    record->flags |= TR_POSE_KEPT;
    TR_PUSH(world->poses_before, (tr_kept_pose){node, record->pose});
}

static double turn_between(tr_quat a, tr_quat b)
{
    double sign = copysign(1, tr_quat_dot(a, b));
    tr_quat gap = {a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z, a.w - sign * b.w};
    return sqrt(tr_quat_dot(gap, gap));
}

static tr_quat mix_linearly(tr_quat from, tr_quat to, double share)
{
    double a = 1 - share, b = copysign(share, tr_quat_dot(from, to));
    return tr_quat_normalized(
        (tr_quat){a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z, a * from.w + b * to.w});
}

static pace_row pace_between(const tr_world *world, const tr_pose *from, const tr_pose *to)
{
    return (pace_row){world->frame, tr_distance(from->position, to->position),
                      turn_between(from->orientation, to->orientation), tr_distance(from->scale, to->scale)};
}

void tr_blend_next_frame(tr_world *world)
{
    TR_EACH (kept, world->poses_before) {
        if (!tr_node_exists(world, kept->node))
            continue;
        tr_record *record = tr_record_of(world, kept->node);
        *(pace_row *)tr_component_edit(world, kept->node, TR_PACE_COMPONENT) =
            pace_between(world, &kept->pose, &record->pose);
        tr_set_flag(record, TR_POSE_KEPT, false);
    }
    world->poses_before.count = 0;
    world->frame++;
}

static void blend_pose(tr_world *world, const tr_kept_pose *kept, double share)
{
    tr_record *record = tr_record_of(world, kept->node);
    const pace_row *usual = tr_component_find(world, kept->node, TR_PACE_COMPONENT);
    if (!usual || usual->frame + 1 != world->frame)
        return;
    const tr_pose *from = &kept->pose, to = record->pose;
    pace_row pace = pace_between(world, from, &to);
    TR_PUSH(world->poses_set_aside, (tr_kept_pose){kept->node, to});
    if (pace.distance <= usual->distance * LARGEST_SPEED_UP)
        record->pose.position = tr_mix(from->position, to.position, share);
    if (pace.turn <= usual->turn * LARGEST_SPEED_UP)
        record->pose.orientation = pace.turn < SMALL_TURN ? mix_linearly(from->orientation, to.orientation, share)
                                                          : tr_quat_mix(from->orientation, to.orientation, share);
    if (pace.growth <= usual->growth * LARGEST_SPEED_UP)
        record->pose.scale = tr_mix(from->scale, to.scale, share);
    tr_derived_invalidate(world, kept->node);
}

void tr_blend_begin(tr_world *world, double share)
{
    if (share >= 1)
        return;
    world->time_behind = (1 - share) * (world->time - world->time_before);
    TR_EACH (kept, world->poses_before)
        if (tr_node_exists(world, kept->node))
            blend_pose(world, kept, share);
}

void tr_blend_show_as(tr_world *world, tr_node node, const tr_pose *pose)
{
    tr_record *record = tr_record_of(world, node);
    TR_PUSH(world->poses_set_aside, (tr_kept_pose){node, record->pose});
    record->pose = *pose;
    tr_derived_invalidate(world, node);
}

void tr_blend_end(tr_world *world)
{
    /* Backwards, since one may have been set aside twice. */
    while (world->poses_set_aside.count) {
        const tr_kept_pose *kept = &world->poses_set_aside.items[--world->poses_set_aside.count];
        tr_record_of(world, kept->node)->pose = kept->pose;
        tr_derived_invalidate(world, kept->node);
    }
    world->time_behind = 0;
}

double tr_blend_time(const tr_world *world)
{
    return world->time - world->time_behind;
}
