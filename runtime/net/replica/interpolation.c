/* Keeps a track of snapshots for each sampled channel. An object whose samples come seldom is shown further in the
 * past, so that it nearly always has a snapshot to head for; past the last it is extrapolated. */
#include "net/replica/interpolation.h"

#include "net/replica/objects.h"
#include "scene/replica_access.h"
#include "scene/transform.h"

#include <string.h>

enum { MOST_INTERPOLATIONS = 100000, MOST_SNAPSHOTS = 48, ORIENTATION = TR_CHANNEL_ORIENTATION };

static const double LONGEST_LAG = 1.2, EASING_SECONDS = 0.3;

/* In seconds a second: how fast an object falls back to a longer lag, or catches up with a shorter. */
static const double LAG_CHANGE = 0.25;

typedef struct {
    double n[4];
} vec4;

typedef struct {
    double time;
    vec4 value;
    bool is_jump, is_exact;
    bool is_synthetic; /* where the object happened to stand, which tells nothing of its speed */
} snapshot;

typedef struct {
    TR_ARRAY(snapshot) snapshots;
    vec4 shown, error; /* the error is what was extrapolated wrongly, which fades away */
    double easing;     /* the seconds left of that fade */
    bool has_started, must_ease;
} track;

typedef struct tr_interpolation {
    tr_link link;
    uint64_t id;
    bool is_avatar, keeps_angles;
    unsigned jumps;
    double last_heard, lag, behind;
    tr_angles angles; /* of its last exact orientation */
    track tracks[TR_POSE_CHANNELS];
} interpolation;

static double clock_of(const interpolation *state, tr_moment moment)
{
    return state->is_avatar ? moment.real : moment.world;
}

static vec4 channel_of(const tr_pose *pose, int channel)
{
    tr_quat q = pose->orientation;
    tr_vec3 v = channel == TR_CHANNEL_POSITION ? pose->position : pose->scale;
    return channel == ORIENTATION ? (vec4){{q.x, q.y, q.z, q.w}} : (vec4){{v.x, v.y, v.z}};
}

static tr_quat quaternion_of(vec4 q)
{
    return (tr_quat){q.n[0], q.n[1], q.n[2], q.n[3]};
}

static void show(tr_world *world, tr_node node, int channel, vec4 value)
{
    tr_vec3 v = {value.n[0], value.n[1], value.n[2]};
    if (channel == ORIENTATION)
        tr_node_copy_orientation(world, node, quaternion_of(value));
    else if (channel == TR_CHANNEL_POSITION)
        tr_node_set_position(world, node, v);
    else
        tr_node_set_scale(world, node, v);
}

static vec4 add_scaled(vec4 a, vec4 b, double factor)
{
    for (int i = 0; i < 4; i++)
        a.n[i] += b.n[i] * factor;
    return a;
}

/* From `from` to `to`; for orientations, the short way. */
static vec4 difference(vec4 from, vec4 to, int channel)
{
    bool is_opposed = channel == ORIENTATION && tr_quat_dot(quaternion_of(from), quaternion_of(to)) < 0;
    return add_scaled(add_scaled((vec4){0}, to, is_opposed ? -1 : 1), from, -1);
}

static void drop_snapshots(track *t, size_t count)
{
    t->snapshots.count -= count;
    if (count)
        memmove(t->snapshots.items, t->snapshots.items + count, t->snapshots.count * sizeof(snapshot));
}

static size_t snapshots_up_to(const track *t, double time)
{
    size_t count = t->snapshots.count;
    while (count && t->snapshots.items[count - 1].time > time)
        count--;
    return count;
}

static void insert(track *t, snapshot added)
{
    drop_snapshots(t, t->snapshots.count == MOST_SNAPSHOTS);
    size_t place = snapshots_up_to(t, added.time);
    snapshot *before = place ? &t->snapshots.items[place - 1] : NULL;
    added.is_jump |= before && before->is_exact && added.is_exact;
    if (before && before->time == added.time) {
        added.is_jump |= before->is_jump;
        *before = added;
        return;
    }
    TR_PUSH(t->snapshots, added);
    memmove(t->snapshots.items + place + 1, t->snapshots.items + place,
            (t->snapshots.count - 1 - place) * sizeof added);
    t->snapshots.items[place] = added;
}

/* If the track had run out, time is taken back to where it did, as far as the lag allows. */
static void extend(const tr_replica *replica, interpolation *state, track *t, snapshot added)
{
    double clock = clock_of(state, replica->timeline.shown);
    double end = t->snapshots.count ? t->snapshots.items[t->snapshots.count - 1].time : INFINITY;
    if (t->has_started && clock - state->behind > end && added.time > end) {
        state->behind = tr_max(state->behind, tr_min(state->lag, clock - end));
        for (track *each = state->tracks; each < state->tracks + TR_POSE_CHANNELS; each++)
            each->must_ease = each->has_started && !added.is_jump;
    }
    insert(t, added);
}

static interpolation *find(const tr_replica *replica, uint64_t id)
{
    return tr_table_find(&replica->interpolations, tr_hash_number(id));
}

static interpolation *begin(tr_replica *replica, const tr_sample *sample, bool is_avatar, tr_moment stamp)
{
    const tr_replica_object *object = tr_replica_object_find(replica, sample->id);
    bool is_new =
        object && tr_mask_is_empty(object->last_properties) && stamp.real - object->last_received.real < LONGEST_LAG;
    interpolation *state = TR_NEW(interpolation);
    *state = (interpolation){.id = sample->id,
                             .is_avatar = is_avatar,
                             .jumps = sample->jumps,
                             .last_heard = is_new ? object->last_received.real : stamp.real,
                             .lag = object ? object->lag : 0};
    tr_table_add(&replica->interpolations, &state->link, tr_hash_number(state->id));
    TR_PUSH(replica->all_interpolations, state);
    return state;
}

void tr_interpolation_add(tr_replica *replica, const tr_sample *sample, bool is_avatar, tr_moment stamp, double gap)
{
    interpolation *state = find(replica, sample->id);
    if (state ? state->is_avatar != is_avatar : replica->all_interpolations.count == MOST_INTERPOLATIONS)
        return;
    bool is_first = !state;
    state = state ? state : begin(replica, sample, is_avatar, stamp);
    double missed = stamp.real - state->last_heard - gap;
    double lag = missed > TR_TICK_SECONDS / 2 ? tr_min(missed + TR_TICK_SECONDS, LONGEST_LAG) : 0;
    state->lag = tr_max(lag, state->lag + (lag - state->lag) * 0.3);
    state->behind = is_first ? state->lag : state->behind;
    state->last_heard = stamp.real;
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++)
        if (sample->channels >> channel & 1)
            extend(
                replica, state, &state->tracks[channel],
                (snapshot){clock_of(state, stamp), channel_of(&sample->pose, channel), sample->jumps != state->jumps});
    state->jumps = sample->jumps;
}

void tr_interpolation_settle(tr_replica *replica, const tr_replica_object *object, unsigned channels)
{
    interpolation *state = find(replica, object->id);
    if (!state)
        return;
    if (channels & TR_ORIENTATION_BIT) {
        state->keeps_angles = tr_node_keeps_angles(replica->world, object->node);
        state->angles = tr_node_angles(replica->world, object->node);
    }
    const tr_pose *pose = tr_node_pose(replica->world, object->node);
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++) {
        track *t = &state->tracks[channel];
        if ((channels >> channel & 1) && snapshots_up_to(t, clock_of(state, replica->stamp)))
            extend(replica, state, t,
                   (snapshot){clock_of(state, replica->stamp), channel_of(pose, channel), .is_exact = true});
    }
}

void tr_interpolation_cancel(tr_replica *replica, uint64_t id, unsigned channels)
{
    interpolation *state = find(replica, id);
    for (int channel = 0; state && channel < TR_POSE_CHANNELS; channel++) {
        track *t = &state->tracks[channel];
        if (channels >> channel & 1) {
            drop_snapshots(t, snapshots_up_to(t, clock_of(state, replica->stamp)));
            t->has_started = t->must_ease = false;
            t->easing = 0;
        }
    }
}

void tr_interpolation_restart(tr_replica *replica, const tr_replica_object *object, unsigned channels)
{
    const interpolation *state = find(replica, object->id);
    for (int channel = 0; state && channel < TR_POSE_CHANNELS; channel++) {
        const track *t = &state->tracks[channel];
        size_t passed = snapshots_up_to(t, clock_of(state, replica->stamp));
        if (!passed || (channels >> channel & 1))
            continue;
        const snapshot *last = &t->snapshots.items[passed - 1];
        if (channel == ORIENTATION && last->is_exact && state->keeps_angles)
            tr_node_set_angles(replica->world, object->node, state->angles);
        else
            show(replica->world, object->node, channel, last->value);
    }
    tr_interpolation_cancel(replica, object->id, TR_POSITION_BIT | TR_ORIENTATION_BIT | TR_SCALE_BIT);
}

static vec4 value_at(const track *t, int channel, double time)
{
    size_t passed = snapshots_up_to(t, time);
    const snapshot *all = t->snapshots.items, *to = &all[passed < t->snapshots.count ? passed : passed - 1];
    if (to == all)
        return to->value;
    const snapshot *from = to - 1;
    /* Like all that is sudden, a jump shows as its tick begins. */
    if (to->is_jump)
        return time >= to->time - TR_TICK_SECONDS ? to->value : from->value;
    if (time >= to->time && (to->is_exact || from->is_synthetic || channel == ORIENTATION))
        return to->value;
    double share = (tr_min(time, to->time + TR_LONGEST_GUESS) - from->time) / tr_max(to->time - from->time, 1e-6);
    if (channel != ORIENTATION)
        return add_scaled(from->value, difference(from->value, to->value, channel), share);
    tr_quat q = tr_quat_mix(quaternion_of(from->value), quaternion_of(to->value), tr_min(share, 1));
    return (vec4){{q.x, q.y, q.z, q.w}};
}

/* It sets out from where the object stands, in time to reach its first snapshot. */
static bool start(track *t, vec4 present, double time, double lead)
{
    double first = t->snapshots.items[0].time;
    if (time < first - lead)
        return false;
    if (time < first)
        insert(t, (snapshot){time, present, .is_synthetic = true});
    t->shown = present;
    t->must_ease = time > first;
    t->has_started = true;
    return true;
}

static void finish(tr_world *world, tr_node node, interpolation *state, int channel)
{
    track *t = &state->tracks[channel];
    if (channel == ORIENTATION && state->keeps_angles)
        tr_node_set_angles(world, node, state->angles);
    t->snapshots.count = 0;
    t->has_started = false;
}

static void advance_track(tr_world *world, tr_node node, interpolation *state, int channel, double time, double seconds)
{
    track *t = &state->tracks[channel];
    if (!t->has_started &&
        !start(t, channel_of(tr_node_pose(world, node), channel), time, TR_TICK_SECONDS + state->behind))
        return;
    vec4 value = value_at(t, channel, time);
    if (t->must_ease) {
        t->error = difference(value_at(t, channel, time - seconds), t->shown, channel);
        t->easing = EASING_SECONDS;
        t->must_ease = false;
    }
    t->easing = tr_max(t->easing - seconds, 0);
    t->shown = t->easing > 0 ? add_scaled(value, t->error, t->easing / EASING_SECONDS) : value;
    show(world, node, channel, t->shown);
    size_t passed = snapshots_up_to(t, time - state->lag);
    drop_snapshots(t, passed > 2 ? passed - 2 : 0);
    const snapshot *last = &t->snapshots.items[t->snapshots.count - 1];
    if (last->is_exact && time >= last->time && t->easing == 0)
        finish(world, node, state, channel);
}

static bool is_coming_to_rest(const interpolation *state)
{
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++) {
        const track *t = &state->tracks[channel];
        if (t->snapshots.count && !t->snapshots.items[t->snapshots.count - 1].is_exact)
            return false;
    }
    return true;
}

/* False once it has nothing left to do. */
static bool advance(tr_replica *replica, interpolation *state, double seconds)
{
    tr_replica_object *object = tr_replica_object_find(replica, state->id);
    if (!object)
        return state->last_heard > replica->stamp.real;
    /* The world's clock may stand still, so a lag must wear off for the end to be reached. */
    bool is_stalled = !state->is_avatar && !replica->timeline.is_running;
    if (is_coming_to_rest(state))
        state->behind = tr_max(state->behind - seconds, 0);
    else
        state->behind = tr_clamp(is_stalled ? 0 : state->lag, state->behind - LAG_CHANGE * seconds,
                                 state->behind + LAG_CHANGE * seconds);
    object->lag = state->lag;
    bool is_busy = false;
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++) {
        if (state->tracks[channel].snapshots.count)
            advance_track(replica->world, object->node, state, channel,
                          clock_of(state, replica->timeline.shown) - state->behind, seconds);
        is_busy |= state->tracks[channel].snapshots.count > 0;
    }
    return is_busy;
}

static void free_interpolation(tr_replica *replica, interpolation *state)
{
    tr_table_remove(&replica->interpolations, &state->link);
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++)
        free(state->tracks[channel].snapshots.items);
    free(state);
}

void tr_interpolations_advance(tr_replica *replica, double seconds)
{
    size_t kept = 0;
    TR_EACH (each, replica->all_interpolations)
        if (advance(replica, *each, seconds))
            replica->all_interpolations.items[kept++] = *each;
        else
            free_interpolation(replica, *each);
    replica->all_interpolations.count = kept;
}

void tr_interpolations_clear(tr_replica *replica)
{
    TR_EACH (each, replica->all_interpolations)
        free_interpolation(replica, *each);
    replica->all_interpolations.count = 0;
}
