/* Decides, once a tick, how each changing object is to be told: by a trajectory, by its clips, by samples, or exactly.
 * A trajectory or a clip is believed only while the object really stands where it says. */
#include "net/publish/entity.h"
#include "scene/components/sign.h"
#include "scene/copying.h"
#include "scene/transform.h"

/* A copy shows the past, and must not be told that a trajectory is over while it is still following it. */
enum { TICKS_KEPT_AFTER_END = 3 };

/* A step this many times faster than the two before it is a jump, unless it is too small to see. */
static const double JUMP = 5, LEAST_AVATAR_JUMP = 3, LEAST_JUMP_DEGREES = 10;

static const tr_fields TRAJECTORIES = {.extras = TR_EXTRA_BIT(TR_EXTRA_TRAJECTORIES)};

static inline tr_change_mask properties_of(unsigned channels)
{
    tr_change_mask properties = channels & TR_ORIENTATION_BIT ? TR_ORIENTATION_PROPERTIES : (tr_change_mask){0};
    if (channels & TR_POSITION_BIT)
        properties = tr_mask_union(properties, TR_CHANGED(TR_PROP_AT));
    if (channels & TR_SCALE_BIT)
        properties = tr_mask_union(properties, TR_CHANGED(TR_PROP_SCALE));
    if (channels & TR_MORPH_BIT)
        properties = tr_mask_union(properties, TR_CHANGED(TR_PROP_MORPH));
    return properties;
}

static tr_change_mask properties_on(const tr_trajectories *trajectories)
{
    tr_change_mask properties = {0};
    TR_EACH (trajectory, *trajectories)
        properties = tr_mask_union(properties, TR_CHANGED(trajectory->property));
    return properties;
}

static unsigned channels_on(const tr_trajectories *trajectories)
{
    unsigned channels = 0;
    TR_EACH (trajectory, *trajectories)
        channels |= tr_pose_channel_of(trajectory->property);
    return channels;
}

void tr_replication_wake(tr_publisher *publisher, tr_entity *entity)
{
    if (entity->active_place)
        return;
    TR_PUSH(publisher->active, entity);
    entity->active_place = publisher->active.count;
}

static void put_to_sleep(tr_publisher *publisher, tr_entity *entity)
{
    if (!entity->active_place)
        return;
    tr_entity *last = publisher->active.items[--publisher->active.count];
    publisher->active.items[(last->active_place = entity->active_place) - 1] = last;
    entity->active_place = 0;
}

/* Keeps the first for each property that holds. False if it dropped any. */
static bool keep_those_that_hold(const tr_world *world, tr_entity *entity, bool drop_ended)
{
    size_t kept = 0, before = entity->trajectories.count;
    tr_change_mask taken = {0};
    TR_EACH (trajectory, entity->trajectories) {
        bool is_spent = drop_ended && tr_timing_is_over(&trajectory->timing, tr_world_time(world));
        if (!is_spent && kept < TR_MOST_TRAJECTORIES && !tr_mask_has(taken, trajectory->property) &&
            tr_trajectory_holds(trajectory, world, entity->node)) {
            taken = tr_mask_union(taken, TR_CHANGED(trajectory->property));
            entity->trajectories.items[kept++] = *trajectory;
        } else if (trajectory->spline) {
            tr_spline_release(trajectory->spline);
        }
    }
    entity->trajectories.count = kept;
    return kept == before;
}

/* True if there is a new one. Those that have just ended stay, behind the others. */
static bool update_trajectories(tr_publisher *publisher, tr_entity *entity)
{
    uint64_t version = entity->is_avatar ? 0 : tr_movers_version(publisher->source.movers, entity->node);
    if (version == entity->motions_version)
        return false;
    entity->motions_version = version;
    entity->ticks_since_start = 0;
    tr_trajectories old = entity->trajectories;
    entity->trajectories = (tr_trajectories){0};
    tr_movers_get_trajectories(publisher->source.movers, entity->node, &entity->trajectories);
    bool is_news = entity->trajectories.count;
    TR_EACH (trajectory, old) {
        bool is_over = tr_timing_is_over(&trajectory->timing, tr_world_time(publisher->world));
        is_news |= !is_over;
        if (is_over) {
            TR_PUSH(entity->trajectories, *trajectory);
            trajectory->spline = NULL;
        }
    }
    tr_trajectories_free(&old);
    return is_news;
}

static tr_fields follow_trajectories(tr_publisher *publisher, tr_entity *entity)
{
    tr_change_mask before = properties_on(&entity->trajectories);
    bool changed = update_trajectories(publisher, entity);
    changed |= !keep_those_that_hold(publisher->world, entity, ++entity->ticks_since_start > TICKS_KEPT_AFTER_END);
    tr_change_mask after = properties_on(&entity->trajectories);
    tr_fields fields = changed && !tr_mask_is_empty(tr_mask_union(before, after)) ? TRAJECTORIES : (tr_fields){0};
    fields.properties = tr_mask_without(tr_mask_union(entity->changed, before), after);
    return fields;
}

/* Of the angles that no trajectory gives; 0 if it keeps none. */
static uint64_t hash_angles(const tr_world *world, const tr_entity *entity)
{
    tr_change_mask on_trajectory = properties_on(&entity->trajectories);
    if (!tr_node_keeps_angles(world, entity->node))
        return 0;
    tr_angles angles = tr_node_angles(world, entity->node);
    double free_angles[] = {tr_mask_has(on_trajectory, TR_PROP_YAW) ? INFINITY : angles.yaw,
                            tr_mask_has(on_trajectory, TR_PROP_PITCH) ? INFINITY : angles.pitch,
                            tr_mask_has(on_trajectory, TR_PROP_ROLL) ? INFINITY : angles.roll};
    return tr_hash_bytes(free_angles, sizeof free_angles);
}

static unsigned channels_that_differ(const tr_pose *a, const tr_pose *b)
{
    tr_quat p = a->orientation, q = b->orientation;
    return (tr_same(a->position, b->position) ? 0 : TR_POSITION_BIT) |
           (p.x == q.x && p.y == q.y && p.z == q.z && p.w == q.w ? 0 : TR_ORIENTATION_BIT) |
           (tr_same(a->scale, b->scale) ? 0 : TR_SCALE_BIT);
}

/* A walker's heading rests only when they do: a record to all in sight after each turn would cost more than samples. */
static bool has_moved_lately(const tr_publisher *publisher, const tr_entity *entity, unsigned channel)
{
    bool is_heading = entity->is_avatar && channel == TR_CHANNEL_ORIENTATION;
    return publisher->tick - entity->moved_in[channel] <= TR_RESTING_TICKS ||
           (is_heading && publisher->tick - entity->moved_in[TR_CHANNEL_POSITION] <= TR_RESTING_TICKS);
}

/* A lone change is told exactly, and one that goes on is sampled until it rests. Returns the channels to tell. */
static unsigned sort_channels(const tr_publisher *publisher, tr_entity *entity, unsigned moved)
{
    unsigned on_trajectory = channels_on(&entity->trajectories), covered = on_trajectory | entity->driven_now;
    unsigned left_by_clips = entity->driven & ~covered,
             exact = left_by_clips | (entity->on_trajectory & ~covered & ~moved);
    for (unsigned channel = 0, bit = 1; channel < TR_POSE_CHANNELS; channel++, bit <<= 1) {
        bool is_recent = has_moved_lately(publisher, entity, channel);
        if (moved & bit)
            entity->moved_in[channel] = publisher->tick;
        if ((covered | left_by_clips) & bit) {
            entity->sampled &= ~bit;
        } else if ((moved & bit) && (is_recent || entity->frames > 1 || entity->is_avatar || (entity->sampled & bit))) {
            entity->sampled |= bit;
        } else if ((moved & bit) || ((entity->sampled & bit) && !is_recent)) {
            entity->sampled &= ~bit;
            exact |= bit;
        }
    }
    entity->on_trajectory = on_trajectory;
    return exact;
}

static bool is_jump(const tr_entity *entity, tr_speeds speeds, double seconds)
{
    double speed = tr_max(entity->speeds[0].speed, entity->speeds[1].speed);
    double spin = tr_max(entity->speeds[0].spin, entity->speeds[1].spin);
    if (entity->is_avatar)
        return speeds.speed > JUMP * speed && speeds.speed * seconds > LEAST_AVATAR_JUMP;
    bool is_sudden = entity->frames == 1;
    return (speeds.speed > JUMP * speed && (speed > 0 || is_sudden)) ||
           (speeds.spin > JUMP * spin && speeds.spin * seconds > LEAST_JUMP_DEGREES && (spin > 0 || is_sudden));
}

static void detect_jump(const tr_publisher *publisher, tr_entity *entity, const tr_pose *pose, unsigned moved)
{
    double seconds = entity->is_avatar ? TR_TICK_SECONDS : publisher->world_seconds;
    double step = tr_distance(entity->seen.position, pose->position);
    if (seconds <= 0) {
        entity->jumps += moved != 0;
        return;
    }
    bool turned = (moved & TR_ORIENTATION_BIT) && !entity->is_avatar;
    tr_speeds speeds = {step / seconds,
                        turned ? tr_quat_degrees_between(entity->seen.orientation, pose->orientation) / seconds : 0};
    entity->jumps += is_jump(entity, speeds, seconds);
    entity->speeds[1] = entity->speeds[0];
    entity->speeds[0] = speeds;
    /* Rounding must be small beside a step, whatever the scene's scale. */
    if (step > 0 && !entity->is_avatar)
        entity->fineness = (unsigned)tr_clamp(ceil((-4 - log2(step)) / 8), 0, TR_FINEST_SAMPLE);
}

static void write_sample(tr_publisher *publisher, tr_entity *entity)
{
    const tr_pose *pose = &entity->seen;
    size_t offset = publisher->shared.count;
    bool upright = entity->is_avatar && pose->orientation.x == 0 && pose->orientation.z == 0;
    if (tr_finite(pose->position) && tr_largest(tr_abs(pose->scale)) <= TR_MAX_SCALE) {
        unsigned fineness = entity->fineness;
        while (fineness && ldexp(tr_largest(tr_abs(pose->position)), 10 + 8 * (int)fineness) > 0x1p60)
            fineness--;
        tr_put_sample(&publisher->shared, &(tr_sample){entity->id, entity->sampled, entity->jumps % TR_JUMP_COUNTS,
                                                       fineness, upright, *pose});
    }
    entity->sample = (tr_span){(uint32_t)offset, (uint32_t)(publisher->shared.count - offset)};
    entity->where = tr_node_world_position(publisher->world, entity->node);
}

static tr_change_mask follow_pose(tr_publisher *publisher, tr_entity *entity)
{
    const tr_pose *pose = tr_node_pose(publisher->world, entity->node);
    uint64_t angles = hash_angles(publisher->world, entity);
    unsigned moved = channels_that_differ(&entity->seen, pose), was_sampled = entity->sampled;
    bool angles_changed = angles != entity->seen_angles;
    unsigned exact = sort_channels(publisher, entity, moved | (angles_changed ? TR_ORIENTATION_BIT : 0));
    /* A trajectory for one angle needs the other two. */
    if (angles && angles_changed && (entity->on_trajectory & TR_ORIENTATION_BIT))
        exact |= TR_ORIENTATION_BIT;
    /* Samples arrive apart from the record that names a new parent, and the old pose means nothing under that. */
    if (tr_mask_has(entity->changed, TR_PROP_PARENT) && !tr_mask_has(entity->changed, TR_CREATED_BIT))
        exact |= moved;
    detect_jump(publisher, entity, pose, moved);
    entity->seen = *pose;
    entity->seen_angles = angles;
    if (entity->sampled)
        write_sample(publisher, entity);
    if (!entity->sampled != !was_sampled)
        TR_EACH (known, entity->watchers)
            tr_sampler_update(*known);
    return properties_of(exact);
}

static uint64_t clips_version(const tr_publisher *publisher, const tr_entity *entity)
{
    size_t count;
    const tr_clip_layer *layers = tr_clips_on(publisher->source.clips, entity->node, &count);
    return count ? layers[count - 1].serial : 0;
}

static unsigned follow_clips(const tr_publisher *publisher, tr_entity *entity)
{
    uint64_t version = clips_version(publisher, entity);
    unsigned extras = (version != entity->clips_version ? TR_EXTRA_BIT(TR_EXTRA_CLIPS) : 0) |
                      (entity->driven_now != entity->driven ? TR_EXTRA_BIT(TR_EXTRA_DRIVEN) : 0);
    entity->clips_version = version;
    entity->driven = entity->driven_now;
    entity->driven_now = 0;
    return extras;
}

static void classify(const tr_world *world, tr_entity *entity)
{
    entity->is_urgent = tr_node_lens(world, entity->node) || tr_node_is_on_screen(world, entity->node);
    if (!entity->sampled)
        entity->is_avatar = tr_node_owner(world, entity->node) && !tr_node_build(world, entity->node);
}

static void advance(tr_publisher *publisher, tr_entity *entity)
{
    const tr_change_mask untold =
        TR_CHANGED(TR_PROP_NAME, TR_PROP_PARENT, TR_PROP_DATA, TR_PROP_LIFETIME, TR_CREATED_BIT);
    classify(publisher->world, entity);
    tr_fields fields = follow_trajectories(publisher, entity);
    tr_change_mask posed = properties_of(TR_POSITION_BIT | TR_ORIENTATION_BIT | TR_SCALE_BIT | entity->driven_now);
    fields.properties = tr_mask_without(fields.properties, tr_mask_union(untold, posed));
    fields.properties = tr_mask_union(fields.properties, follow_pose(publisher, entity));
    fields.extras |= follow_clips(publisher, entity);
    if (tr_mask_has(entity->changed, TR_PROP_LIFETIME))
        fields.extras |= TR_EXTRA_BIT(TR_EXTRA_END);
    entity->changed = (tr_change_mask){0};
    entity->frames = 0;
    if (!tr_fields_are_empty(fields))
        tr_entity_mark_dirty(entity, fields);
}

static void note_driven(void *context, tr_node part, tr_channel channel)
{
    tr_entity *entity = tr_entity_find(context, part);
    if (entity) {
        entity->driven_now |= 1U << channel;
        tr_replication_wake(context, entity);
    }
}

void tr_replication_advance(tr_publisher *publisher)
{
    publisher->nodes.count = 0;
    tr_clips_find_players(publisher->source.clips, publisher->world, &publisher->nodes);
    TR_EACH (root, publisher->nodes) {
        tr_entity *entity = tr_entity_find(publisher, *root);
        if (entity) {
            tr_replication_wake(publisher, entity);
            tr_clips_each_driven(publisher->source.clips, publisher->world, *root, note_driven, publisher);
        }
    }
    for (size_t i = publisher->active.count; i-- > 0;) {
        tr_entity *entity = publisher->active.items[i];
        advance(publisher, entity);
        if (!entity->sampled && !entity->trajectories.count && !entity->driven && !entity->clips_version) {
            entity->speeds[0] = entity->speeds[1] = (tr_speeds){0};
            put_to_sleep(publisher, entity);
        }
    }
}

void tr_replication_begin(tr_publisher *publisher, tr_entity *entity)
{
    classify(publisher->world, entity);
    follow_trajectories(publisher, entity);
    entity->on_trajectory = channels_on(&entity->trajectories);
    entity->seen = *tr_node_pose(publisher->world, entity->node);
    entity->seen_angles = hash_angles(publisher->world, entity);
    entity->clips_version = clips_version(publisher, entity);
    if (entity->trajectories.count || entity->clips_version)
        tr_replication_wake(publisher, entity);
}

void tr_replication_end(tr_publisher *publisher, tr_entity *entity)
{
    put_to_sleep(publisher, entity);
    tr_trajectories_free(&entity->trajectories);
}
