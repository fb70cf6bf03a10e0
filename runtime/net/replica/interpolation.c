/* Moves sampled objects smoothly. One whose samples come seldom is shown further in the past, so that it nearly always
 * has one to head for. */
#include "net/replica/state.h"
#include "scene/copying.h"
#include "scene/transform.h"

#include <string.h>

enum { MOST_INTERPOLATIONS = 100000, MOST_POINTS = 48, ORIENTATION = TR_CHANNEL_ORIENTATION };

static const double LONGEST_LAG = 1.2, EASING_SECONDS = 0.3;

/* In seconds a second: how fast an object falls back to a longer lag, or catches up with a shorter. */
static const double LAG_CHANGE = 0.25;

typedef struct {
    double n[4];
} quad;

typedef struct {
    double time;
    quad value;
    bool is_jump, is_exact;
    bool is_made_up; /* where the object happened to stand, which tells nothing of its speed */
} point;

typedef struct {
    TR_ARRAY(point) points;
    quad shown, error; /* what was guessed wrongly, which fades over what is left of: */
    double easing;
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

static double clock_of(const interpolation *g, tr_moment moment)
{
    return g->is_avatar ? moment.real : moment.world;
}

static quad channel_of(const tr_pose *pose, int channel)
{
    tr_quat q = pose->orientation;
    tr_vec3 v = channel == TR_CHANNEL_POSITION ? pose->position : pose->scale;
    return channel == ORIENTATION ? (quad){{q.x, q.y, q.z, q.w}} : (quad){{v.x, v.y, v.z}};
}

static tr_quat quaternion_of(quad q)
{
    return (tr_quat){q.n[0], q.n[1], q.n[2], q.n[3]};
}

static void show(tr_world *world, tr_node node, int channel, quad value)
{
    tr_vec3 v = {value.n[0], value.n[1], value.n[2]};
    if (channel == ORIENTATION)
        tr_node_copy_orientation(world, node, quaternion_of(value));
    else if (channel == TR_CHANNEL_POSITION)
        tr_node_set_position(world, node, v);
    else
        tr_node_set_scale(world, node, v);
}

static quad add_scaled(quad a, quad b, double factor)
{
    for (int i = 0; i < 4; i++)
        a.n[i] += b.n[i] * factor;
    return a;
}

/* From `from` to `to`; for orientations, the short way. */
static quad difference(quad from, quad to, int channel)
{
    bool is_opposed = channel == ORIENTATION && tr_quat_dot(quaternion_of(from), quaternion_of(to)) < 0;
    return add_scaled(add_scaled((quad){0}, to, is_opposed ? -1 : 1), from, -1);
}

static void drop_points(track *t, size_t count)
{
    t->points.count -= count;
    if (count)
        memmove(t->points.items, t->points.items + count, t->points.count * sizeof(point));
}

static size_t points_up_to(const track *t, double time)
{
    size_t count = t->points.count;
    while (count && t->points.items[count - 1].time > time)
        count--;
    return count;
}

static void insert(track *t, point added)
{
    drop_points(t, t->points.count == MOST_POINTS);
    size_t place = points_up_to(t, added.time);
    point *before = place ? &t->points.items[place - 1] : NULL;
    added.is_jump |= before && before->is_exact && added.is_exact;
    if (before && before->time == added.time) {
        added.is_jump |= before->is_jump;
        *before = added;
        return;
    }
    TR_PUSH(t->points, added);
    memmove(t->points.items + place + 1, t->points.items + place, (t->points.count - 1 - place) * sizeof added);
    t->points.items[place] = added;
}

/* If the track had run out, time is taken back to where it did, as far as the lag allows. */
static void extend(const tr_replica *replica, interpolation *g, track *t, point added)
{
    double clock = clock_of(g, replica->timeline.shown);
    double end = t->points.count ? t->points.items[t->points.count - 1].time : INFINITY;
    if (t->has_started && clock - g->behind > end && added.time > end) {
        g->behind = tr_max(g->behind, tr_min(g->lag, clock - end));
        for (track *each = g->tracks; each < g->tracks + TR_POSE_CHANNELS; each++)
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
    const tr_copied *object = tr_copied_find(replica, sample->id);
    bool is_new =
        object && tr_mask_is_empty(object->last_properties) && stamp.real - object->last_told.real < LONGEST_LAG;
    interpolation *g = TR_NEW(interpolation);
    *g = (interpolation){.id = sample->id,
                         .is_avatar = is_avatar,
                         .jumps = sample->jumps,
                         .last_heard = is_new ? object->last_told.real : stamp.real,
                         .lag = object ? object->lag : 0};
    tr_table_add(&replica->interpolations, &g->link, tr_hash_number(g->id));
    TR_PUSH(replica->all_interpolations, g);
    return g;
}

void tr_interpolation_add(tr_replica *replica, const tr_sample *sample, bool is_avatar, tr_moment stamp, double gap)
{
    interpolation *g = find(replica, sample->id);
    if (g ? g->is_avatar != is_avatar : replica->all_interpolations.count == MOST_INTERPOLATIONS)
        return;
    bool is_first = !g;
    g = g ? g : begin(replica, sample, is_avatar, stamp);
    double missed = stamp.real - g->last_heard - gap;
    double lag = missed > TR_TICK_SECONDS / 2 ? tr_min(missed + TR_TICK_SECONDS, LONGEST_LAG) : 0;
    g->lag = tr_max(lag, g->lag + (lag - g->lag) * 0.3);
    g->behind = is_first ? g->lag : g->behind;
    g->last_heard = stamp.real;
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++)
        if (sample->channels >> channel & 1)
            extend(replica, g, &g->tracks[channel],
                   (point){clock_of(g, stamp), channel_of(&sample->pose, channel), sample->jumps != g->jumps});
    g->jumps = sample->jumps;
}

void tr_interpolation_settle(tr_replica *replica, const tr_copied *object, unsigned channels)
{
    interpolation *g = find(replica, object->id);
    if (!g)
        return;
    if (channels & TR_ORIENTATION_BIT) {
        g->keeps_angles = tr_node_keeps_angles(replica->world, object->node);
        g->angles = tr_node_angles(replica->world, object->node);
    }
    const tr_pose *pose = tr_node_pose(replica->world, object->node);
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++) {
        track *t = &g->tracks[channel];
        if ((channels >> channel & 1) && points_up_to(t, clock_of(g, replica->stamp)))
            extend(replica, g, t, (point){clock_of(g, replica->stamp), channel_of(pose, channel), .is_exact = true});
    }
}

void tr_interpolation_cancel(tr_replica *replica, uint64_t id, unsigned channels)
{
    interpolation *g = find(replica, id);
    for (int channel = 0; g && channel < TR_POSE_CHANNELS; channel++) {
        track *t = &g->tracks[channel];
        if (channels >> channel & 1) {
            drop_points(t, points_up_to(t, clock_of(g, replica->stamp)));
            t->has_started = t->must_ease = false;
            t->easing = 0;
        }
    }
}

void tr_interpolation_restart(tr_replica *replica, const tr_copied *object, unsigned channels)
{
    const interpolation *g = find(replica, object->id);
    for (int channel = 0; g && channel < TR_POSE_CHANNELS; channel++) {
        const track *t = &g->tracks[channel];
        size_t passed = points_up_to(t, clock_of(g, replica->stamp));
        if (!passed || (channels >> channel & 1))
            continue;
        const point *last = &t->points.items[passed - 1];
        if (channel == ORIENTATION && last->is_exact && g->keeps_angles)
            tr_node_set_angles(replica->world, object->node, g->angles);
        else
            show(replica->world, object->node, channel, last->value);
    }
    tr_interpolation_cancel(replica, object->id, TR_POSITION_BIT | TR_ORIENTATION_BIT | TR_SCALE_BIT);
}

static quad value_at(const track *t, int channel, double time)
{
    size_t passed = points_up_to(t, time);
    const point *all = t->points.items, *to = &all[passed < t->points.count ? passed : passed - 1];
    if (to == all)
        return to->value;
    const point *from = to - 1;
    /* Like all that is sudden, a jump shows as its round begins. */
    if (to->is_jump)
        return time >= to->time - TR_TICK_SECONDS ? to->value : from->value;
    if (time >= to->time && (to->is_exact || from->is_made_up || channel == ORIENTATION))
        return to->value;
    double share = (tr_min(time, to->time + TR_LONGEST_GUESS) - from->time) / tr_max(to->time - from->time, 1e-6);
    if (channel != ORIENTATION)
        return add_scaled(from->value, difference(from->value, to->value, channel), share);
    tr_quat q = tr_quat_mix(quaternion_of(from->value), quaternion_of(to->value), tr_min(share, 1));
    return (quad){{q.x, q.y, q.z, q.w}};
}

/* It sets out from where the object stands, in time to reach its first point. */
static bool start(track *t, quad present, double time, double lead)
{
    double first = t->points.items[0].time;
    if (time < first - lead)
        return false;
    if (time < first)
        insert(t, (point){time, present, .is_made_up = true});
    t->shown = present;
    t->must_ease = time > first;
    t->has_started = true;
    return true;
}

static void finish(tr_world *world, tr_node node, interpolation *g, int channel)
{
    track *t = &g->tracks[channel];
    if (channel == ORIENTATION && g->keeps_angles)
        tr_node_set_angles(world, node, g->angles);
    t->points.count = 0;
    t->has_started = false;
}

static void advance_track(tr_world *world, tr_node node, interpolation *g, int channel, double time, double seconds)
{
    track *t = &g->tracks[channel];
    if (!t->has_started && !start(t, channel_of(tr_node_pose(world, node), channel), time, TR_TICK_SECONDS + g->behind))
        return;
    quad value = value_at(t, channel, time);
    if (t->must_ease) {
        t->error = difference(value_at(t, channel, time - seconds), t->shown, channel);
        t->easing = EASING_SECONDS;
        t->must_ease = false;
    }
    t->easing = tr_max(t->easing - seconds, 0);
    t->shown = t->easing > 0 ? add_scaled(value, t->error, t->easing / EASING_SECONDS) : value;
    show(world, node, channel, t->shown);
    size_t passed = points_up_to(t, time - g->lag);
    drop_points(t, passed > 2 ? passed - 2 : 0);
    const point *last = &t->points.items[t->points.count - 1];
    if (last->is_exact && time >= last->time && t->easing == 0)
        finish(world, node, g, channel);
}

static bool is_coming_to_rest(const interpolation *g)
{
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++) {
        const track *t = &g->tracks[channel];
        if (t->points.count && !t->points.items[t->points.count - 1].is_exact)
            return false;
    }
    return true;
}

/* False once it has nothing left to do. */
static bool advance(tr_replica *replica, interpolation *g, double seconds)
{
    tr_copied *object = tr_copied_find(replica, g->id);
    if (!object)
        return g->last_heard > replica->stamp.real;
    /* The world's clock may stand still, so a lag must wear off for the end to be reached. */
    bool is_stalled = !g->is_avatar && !replica->timeline.is_running;
    if (is_coming_to_rest(g))
        g->behind = tr_max(g->behind - seconds, 0);
    else
        g->behind =
            tr_clamp(is_stalled ? 0 : g->lag, g->behind - LAG_CHANGE * seconds, g->behind + LAG_CHANGE * seconds);
    object->lag = g->lag;
    bool is_busy = false;
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++) {
        if (g->tracks[channel].points.count)
            advance_track(replica->world, object->node, g, channel, clock_of(g, replica->timeline.shown) - g->behind,
                          seconds);
        is_busy |= g->tracks[channel].points.count > 0;
    }
    return is_busy;
}

static void free_interpolation(tr_replica *replica, interpolation *g)
{
    tr_table_remove(&replica->interpolations, &g->link);
    for (int channel = 0; channel < TR_POSE_CHANNELS; channel++)
        free(g->tracks[channel].points.items);
    free(g);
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
