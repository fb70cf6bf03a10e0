/* A trajectory or a clip is trusted only while the object really stands where it says. So any other way of moving
 * things is replicated with no code of its own, as samples, and what comes to rest is sent exactly. */
#include "net/publish/replication_policy.h"

#include "net/publish/concealment.h"
#include "scene/components/ownership.h"
#include "scene/components/sign.h"
#include "scene/replica_access.h"
#include "scene/transform.h"

/* A replica shows the past, and must not be told that a trajectory is over while it is still following it. */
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

/* Keeps, for each property, the first trajectory that matches the object's value. False if it dropped any. */
static bool keep_valid_trajectories(const tr_world *world, tr_entity *entity, bool drop_ended)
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

/* True if viewers must be sent the trajectories again. Those that have just ended stay, after the new ones. */
static bool update_trajectories(tr_entity_table *table, tr_entity *entity)
{
    uint64_t version = entity->is_avatar ? 0 : tr_movers_version(table->source.movers, entity->node);
    if (version == entity->motions_version)
        return false;
    entity->motions_version = version;
    entity->ticks_since_start = 0;
    tr_trajectories old = entity->trajectories;
    entity->trajectories = (tr_trajectories){0};
    tr_movers_get_trajectories(table->source.movers, entity->node, &entity->trajectories);
    bool has_changed = entity->trajectories.count;
    TR_EACH (trajectory, old) {
        bool is_over = tr_timing_is_over(&trajectory->timing, tr_world_time(table->source.world));
        has_changed |= !is_over;
        if (is_over) {
            TR_PUSH(entity->trajectories, *trajectory);
            trajectory->spline = NULL;
        }
    }
    tr_trajectories_free(&old);
    return has_changed;
}

static tr_fields follow_trajectories(tr_entity_table *table, tr_entity *entity)
{
    tr_change_mask before = properties_on(&entity->trajectories);
    bool changed = update_trajectories(table, entity);
    changed |=
        !keep_valid_trajectories(table->source.world, entity, ++entity->ticks_since_start > TICKS_KEPT_AFTER_END);
    tr_change_mask after = properties_on(&entity->trajectories);
    tr_fields fields = changed && !tr_mask_is_empty(tr_mask_union(before, after)) ? TRAJECTORIES : (tr_fields){0};
    fields.properties = tr_mask_without(tr_mask_union(entity->changed, before), after);
    return fields;
}

/* A hash of the angles that no trajectory gives; 0 if the object keeps a quaternion instead. */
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

/* An avatar's heading counts as moving while the avatar walks, because a record to every viewer after each turn would
 * cost more than samples do. */
static bool has_moved_lately(const tr_entity_table *table, const tr_entity *entity, unsigned channel)
{
    bool is_heading = entity->is_avatar && channel == TR_CHANNEL_ORIENTATION;
    return table->tick.number - entity->moved_in[channel] <= TR_RESTING_TICKS ||
           (is_heading && table->tick.number - entity->moved_in[TR_CHANNEL_POSITION] <= TR_RESTING_TICKS);
}

/* A lone change is sent exactly, and one that goes on is sampled until it rests. Returns the channels to send exactly.
 */
static unsigned sort_channels(const tr_entity_table *table, tr_entity *entity, unsigned moved)
{
    unsigned on_trajectory = channels_on(&entity->trajectories), covered = on_trajectory | entity->driven_now;
    unsigned left_by_clips = entity->driven & ~covered,
             exact = left_by_clips | (entity->on_trajectory & ~covered & ~moved);
    for (unsigned channel = 0, bit = 1; channel < TR_POSE_CHANNELS; channel++, bit <<= 1) {
        bool is_recent = has_moved_lately(table, entity, channel);
        if (moved & bit)
            entity->moved_in[channel] = table->tick.number;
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

static void detect_jump(const tr_entity_table *table, tr_entity *entity, const tr_pose *pose, unsigned moved)
{
    double seconds = entity->is_avatar ? TR_TICK_SECONDS : table->tick.world_seconds;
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
    /* The quantization step must be small beside the distance moved, whatever the scene's scale. */
    if (step > 0 && !entity->is_avatar)
        entity->fineness = (unsigned)tr_clamp(ceil((-4 - log2(step)) / 8), 0, TR_FINEST_SAMPLE);
}

static void write_sample(tr_entity_table *table, tr_entity *entity)
{
    const tr_pose *pose = &entity->seen;
    size_t offset = table->tick.encoded.count;
    bool upright = entity->is_avatar && pose->orientation.x == 0 && pose->orientation.z == 0;
    if (tr_finite(pose->position) && tr_largest(tr_abs(pose->scale)) <= TR_MAX_SCALE) {
        unsigned fineness = entity->fineness;
        while (fineness && ldexp(tr_largest(tr_abs(pose->position)), 10 + 8 * (int)fineness) > 0x1p60)
            fineness--;
        tr_put_sample(&table->tick.encoded, &(tr_sample){entity->id, entity->sampled, entity->jumps % TR_JUMP_COUNTS,
                                                         fineness, upright, *pose});
    }
    entity->sample.bytes = tr_tick_span_from(&table->tick, offset);
    entity->sample.where = tr_node_world_position(table->source.world, entity->node);
}

static tr_change_mask follow_pose(tr_entity_table *table, tr_entity *entity)
{
    const tr_pose *pose = tr_node_pose(table->source.world, entity->node);
    uint64_t angles = hash_angles(table->source.world, entity);
    unsigned moved = channels_that_differ(&entity->seen, pose), was_sampled = entity->sampled;
    bool angles_changed = angles != entity->seen_angles;
    unsigned exact = sort_channels(table, entity, moved | (angles_changed ? TR_ORIENTATION_BIT : 0));
    /* A trajectory for one angle needs the other two. */
    if (angles && angles_changed && (entity->on_trajectory & TR_ORIENTATION_BIT))
        exact |= TR_ORIENTATION_BIT;
    /* Samples arrive apart from the record that names a new parent, and the old pose means nothing under that. */
    if (tr_mask_has(entity->changed, TR_PROP_PARENT) && !tr_mask_has(entity->changed, TR_CREATED_BIT))
        exact |= moved;
    detect_jump(table, entity, pose, moved);
    entity->seen = *pose;
    entity->seen_angles = angles;
    if (entity->sampled)
        write_sample(table, entity);
    if (!entity->sampled != !was_sampled)
        TR_EACH (replicated, entity->watchers)
            tr_replicated_entity_update_sampling(*replicated);
    return properties_of(exact);
}

static uint64_t clips_version(const tr_entity_table *table, const tr_entity *entity)
{
    size_t count;
    const tr_clip_layer *layers = tr_clips_on(table->source.clips, entity->node, &count);
    return count ? layers[count - 1].serial : 0;
}

static unsigned follow_clips(const tr_entity_table *table, tr_entity *entity)
{
    uint64_t version = clips_version(table, entity);
    unsigned extras = (version != entity->clips_version ? TR_EXTRA_BIT(TR_EXTRA_CLIPS) : 0) |
                      (entity->driven_now != entity->driven ? TR_EXTRA_BIT(TR_EXTRA_DRIVEN) : 0);
    entity->clips_version = version;
    entity->driven = entity->driven_now;
    entity->driven_now = 0;
    return extras;
}

static void classify(const tr_world *world, tr_entity *entity)
{
    entity->sample.is_urgent = tr_node_lens(world, entity->node) || tr_node_is_on_screen(world, entity->node);
    if (!entity->sampled)
        entity->is_avatar = tr_node_owner(world, entity->node) && !tr_node_build(world, entity->node);
}

/* The start of a morph is needed again if its -blend is taken back. */
static bool has_new_outlines(const tr_world *world, const tr_entity *entity)
{
    return tr_mask_has(entity->changed, TR_OUTLINES_BIT) ||
           (tr_mask_has(entity->changed, TR_PROP_BLEND) && !entity->outlines[1] &&
            tr_unconcealed_outlines(world, entity->node).slots[1]);
}

static void advance(tr_entity_table *table, tr_entity *entity)
{
    classify(table->source.world, entity);
    tr_fields fields = follow_trajectories(table, entity);
    tr_change_mask posed = properties_of(TR_POSITION_BIT | TR_ORIENTATION_BIT | TR_SCALE_BIT | entity->driven_now);
    fields.properties = tr_mask_without(fields.properties, tr_mask_union(table->unsent, posed));
    fields.properties = tr_mask_union(fields.properties, follow_pose(table, entity));
    fields.extras |= follow_clips(table, entity);
    if (tr_mask_has(entity->changed, TR_PROP_LIFETIME))
        fields.extras |= TR_EXTRA_BIT(TR_EXTRA_END);
    if (has_new_outlines(table->source.world, entity))
        fields.properties = tr_mask_union(fields.properties, TR_CHANGED(TR_PROP_TEXT, TR_PROP_TITLES));
    entity->changed = (tr_change_mask){0};
    entity->frames = 0;
    if (!tr_fields_are_empty(fields))
        tr_entity_mark_dirty(entity, fields);
}

static void note_driven(void *context, tr_node node, tr_channel channel)
{
    tr_entity *entity = tr_entity_find(context, node);
    if (entity) {
        entity->driven_now |= 1U << channel;
        tr_entity_activate(context, entity);
    }
}

void tr_replication_advance(tr_entity_table *table)
{
    tr_nodes players = {0};
    tr_clips_find_players(table->source.clips, table->source.world, &players);
    TR_EACH (player, players) {
        tr_entity *entity = tr_entity_find(table, *player);
        if (entity) {
            tr_entity_activate(table, entity);
            tr_clips_each_driven(table->source.clips, table->source.world, *player, note_driven, table);
        }
    }
    free(players.items);
    for (size_t i = table->active.count; i-- > 0;) {
        tr_entity *entity = table->active.items[i];
        advance(table, entity);
        if (!entity->sampled && !entity->trajectories.count && !entity->driven && !entity->clips_version) {
            entity->speeds[0] = entity->speeds[1] = (tr_speeds){0};
            tr_entity_deactivate(table, entity);
        }
    }
}

void tr_replication_begin(tr_entity_table *table, tr_entity *entity)
{
    classify(table->source.world, entity);
    follow_trajectories(table, entity);
    entity->on_trajectory = channels_on(&entity->trajectories);
    entity->seen = *tr_node_pose(table->source.world, entity->node);
    entity->seen_angles = hash_angles(table->source.world, entity);
    entity->clips_version = clips_version(table, entity);
    if (entity->trajectories.count || entity->clips_version)
        tr_entity_activate(table, entity);
}
