/* Samples the clips that each model is playing, and cross-fades them as layers. */
#include "animation/clips.h"

#include "animation/timing.h"
#include "collision/contact.h"
#include "scene/node.h"
#include "scene/transform.h"

#include <string.h>

/* Past this many fades within fades, the oldest clip is frozen as it stands. */
enum { MOST_LAYERS = TR_MOST_CLIP_LAYERS, CHANNELS = TR_CHANNEL_MORPH + 1 };

typedef tr_clip_layer layer;

/* One channel of one node, which some clip played on this object moves. */
typedef struct {
    uint32_t node, channel;
    size_t width, offset;
    uint64_t written;                         /* a hash of what it was last set to */
    int first_layer;                          /* those before it left the channel to the script */
    const tr_clip_track *tracks[MOST_LAYERS]; /* NULL where that layer leaves it at rest */
} target;

typedef TR_ARRAY(double) numbers;

typedef struct tr_animator {
    tr_link link;
    tr_node root;
    layer layers[MOST_LAYERS]; /* each fades in over those before it */
    int layer_count;
    bool is_covered; /* the first layer is known to have fully taken over */
    double posed_at;
    TR_ARRAY(target) targets;
    numbers before, rest; /* each target's values when its first layer began, and in the file */
} animator;

static size_t width_of(const tr_model *model, uint32_t node, uint32_t channel)
{
    if (channel == TR_CHANNEL_MORPH)
        return model->geometries.items[model->nodes.items[node].geometry]->morphs.count;
    return channel == TR_CHANNEL_ORIENTATION ? 4 : 3;
}

static void mix_into(double *values, const double *towards, const target *t, double share)
{
    if (t->channel == TR_CHANNEL_ORIENTATION) {
        tr_quat from = {values[0], values[1], values[2], values[3]},
                to = {towards[0], towards[1], towards[2], towards[3]};
        tr_quat mixed = tr_quat_mix(tr_quat_normalized(from), tr_quat_normalized(to), share);
        memcpy(values, &mixed, sizeof mixed);
        return;
    }
    for (size_t i = 0; i < t->width; i++)
        values[i] = share >= 1 ? towards[i] : values[i] + (towards[i] - values[i]) * share;
}

/* The cubic Hermite spline from one key to the next, as glTF defines it. */
static void curve_into(double *values, const double *towards, const tr_clip_track *track, size_t key, double share)
{
    size_t width = track->values.count / track->times.count;
    const float *leaving = track->slopes.items + (2 * key + 1) * width, *arriving = leaving + width;
    double span = (double)track->times.items[key + 1] - track->times.items[key], rest = 1 - share;
    for (size_t i = 0; i < width; i++)
        values[i] += (towards[i] - values[i]) * share * share * (3 - 2 * share) +
                     span * share * rest * (rest * leaving[i] - share * arriving[i]);
}

static void sample(const tr_clip_track *track, const target *t, double time, double *values)
{
    const float *times = track->times.items;
    size_t after = 0;
    for (size_t end = track->times.count; after < end;) {
        size_t middle = (after + end) / 2;
        if (times[middle] <= time)
            after = middle + 1;
        else
            end = middle;
    }
    size_t from = after ? after - 1 : 0, to = after < track->times.count ? after : from;
    double next[TR_MAX_MORPHS];
    for (size_t i = 0; i < t->width; i++) {
        values[i] = track->values.items[from * t->width + i];
        next[i] = track->values.items[to * t->width + i];
    }
    if (to == from)
        return;
    double share = (time - times[from]) / ((double)times[to] - times[from]);
    if (track->slopes.count)
        curve_into(values, next, track, from, share);
    else
        mix_into(values, next, t, share);
}

static const void *channel_of(const tr_pose *pose, uint32_t channel)
{
    if (channel == TR_CHANNEL_ORIENTATION)
        return &pose->orientation;
    return channel == TR_CHANNEL_POSITION ? &pose->position : &pose->scale;
}

static void add_target(animator *a, tr_world *world, uint32_t index, uint32_t channel)
{
    const tr_model *model = tr_node_model(world, a->root);
    const tr_model_node *node = &model->nodes.items[index];
    tr_node part = tr_model_part(world, a->root, index);
    tr_model_part_set_posed(world, a->root, index, channel, true);
    target t = {index, channel, width_of(model, index, channel), a->before.count, .first_layer = a->layer_count};
    TR_PUSH(a->targets, t);
    a->before.count = a->rest.count = t.offset + t.width;
    TR_RESERVE(a->before, a->before.count);
    TR_RESERVE(a->rest, a->rest.count);
    double *before = a->before.items + t.offset, *rest = a->rest.items + t.offset;
    if (t.channel != TR_CHANNEL_MORPH) {
        memcpy(rest, channel_of(&node->pose, t.channel), t.width * sizeof *rest);
        memcpy(before, channel_of(part ? tr_node_pose(world, part) : &node->pose, t.channel), t.width * sizeof *before);
        return;
    }
    size_t count = 0;
    const double *weights = part ? tr_node_morph_weights(world, part, &count) : NULL;
    for (size_t i = 0; i < t.width; i++) {
        rest[i] = model->geometries.items[node->geometry]->morphs.items[i].weight;
        before[i] = i < count ? weights[i] : 0;
    }
}

/* Adds the channels that earlier clips left posed, so that the new clip returns them to rest. */
static void add_posed_targets(animator *a, tr_world *world)
{
    size_t count = tr_node_model(world, a->root)->nodes.count;
    for (uint32_t node = 0; node < count; node++)
        for (uint32_t channel = 0; channel < CHANNELS; channel++)
            if (tr_model_part_is_posed(world, a->root, node, channel))
                add_target(a, world, node, channel);
}

static void add_layer(animator *a, tr_world *world, layer added)
{
    const tr_model *model = tr_node_model(world, a->root);
    uint32_t *entries = tr_alloc(model->nodes.count * CHANNELS, sizeof *entries); /* among the targets, plus one */
    TR_EACH (t, a->targets) {
        entries[t->node * CHANNELS + t->channel] = (uint32_t)(t - a->targets.items) + 1;
        t->tracks[a->layer_count] = NULL;
    }
    TR_EACH (track, model->clips.items[added.playback.clip].tracks) {
        uint32_t *entry = &entries[track->node * CHANNELS + track->channel];
        if (!*entry) {
            add_target(a, world, track->node, track->channel);
            *entry = (uint32_t)a->targets.count;
        }
        a->targets.items[*entry - 1].tracks[a->layer_count] = track;
    }
    free(entries);
    a->layers[a->layer_count++] = added;
}

static void drop_layers(animator *a, int count)
{
    a->layer_count -= count;
    memmove(a->layers, a->layers + count, (size_t)a->layer_count * sizeof *a->layers);
    TR_EACH (t, a->targets) {
        memmove(t->tracks, t->tracks + count, (size_t)a->layer_count * sizeof *t->tracks);
        t->first_layer = t->first_layer > count ? t->first_layer - count : 0;
    }
}

static void stop(animator *a)
{
    a->layer_count = 0;
    a->is_covered = false;
    a->targets.count = a->before.count = a->rest.count = 0;
}

/* Once the first layer has fully taken over, what no layer moves is at rest, and the script may have it. */
static void release_resting_targets(animator *a, tr_world *world)
{
    size_t kept = 0, offset = 0;
    TR_EACH (t, a->targets) {
        bool is_moved = false;
        for (int i = 0; i < a->layer_count; i++)
            is_moved |= t->tracks[i] != NULL;
        if (!is_moved) {
            tr_model_part_set_posed(world, a->root, t->node, t->channel, false);
            continue;
        }
        memmove(a->before.items + offset, a->before.items + t->offset, t->width * sizeof(double));
        memmove(a->rest.items + offset, a->rest.items + t->offset, t->width * sizeof(double));
        t->offset = offset;
        offset += t->width;
        a->targets.items[kept++] = *t;
    }
    a->targets.count = kept;
    a->before.count = a->rest.count = offset;
}

static void set_channel(tr_world *world, tr_node part, const target *t, const double *v)
{
    if (t->channel == TR_CHANNEL_MORPH)
        tr_node_set_morph_weights(world, part, v, t->width);
    else if (t->channel == TR_CHANNEL_ORIENTATION)
        tr_node_set_orientation(world, part, (tr_quat){v[0], v[1], v[2], v[3]});
    else if (t->channel == TR_CHANNEL_POSITION)
        tr_node_set_position(world, part, (tr_vec3){v[0], v[1], v[2]});
    else
        tr_node_set_scale(world, part, (tr_vec3){v[0], v[1], v[2]});
}

static uint64_t hash_of_channel(const tr_world *world, tr_node part, const target *t)
{
    size_t count = t->width;
    const void *values = t->channel == TR_CHANNEL_MORPH ? tr_node_morph_weights(world, part, &count)
                                                        : channel_of(tr_node_pose(world, part), t->channel);
    return tr_hash_bytes(values, count * sizeof(double));
}

static bool may_set(const tr_clip_players *players, tr_node part, const target *t)
{
    return part && (!players->channels_allowed || players->channels_allowed(players->context, part) >> t->channel & 1);
}

typedef struct {
    double time, share;
    bool ended;
} moment;

static moment moment_of(const layer *l, const tr_model *model, double now)
{
    const tr_playback *p = &l->playback;
    double length = model->clips.items[p->clip].duration, elapsed = tr_max(now - l->start, 0),
           played = elapsed * fabs(p->speed);
    bool ended = length == 0 || p->speed == 0 || (!p->loop && played >= length - 1e-6);
    played = p->loop && length > 0 ? fmod(played, length) : ended && p->speed != 0 ? length : played;
    return (moment){p->speed < 0 ? length - played : played, elapsed >= p->fade - 1e-9 ? 1 : elapsed / p->fade, ended};
}

/* `sampled` is scratch space. */
static void apply_layer(const animator *a, const target *t, int index, moment when, double *values, double *sampled)
{
    if (index < t->first_layer)
        return;
    if (t->tracks[index])
        sample(t->tracks[index], t, when.time, sampled);
    mix_into(values, t->tracks[index] ? sampled : a->rest.items + t->offset, t, when.share);
}

static void pose_parts(const tr_clip_players *players, animator *a, tr_world *world, double now)
{
    a->posed_at = now;
    moment moments[MOST_LAYERS] = {0};
    int covering = 0; /* the last layer that has fully taken over */
    for (int i = 0; i < a->layer_count; i++) {
        moments[i] = moment_of(&a->layers[i], tr_node_model(world, a->root), now);
        covering = moments[i].share >= 1 ? i : covering;
    }
    double values[TR_MAX_MORPHS] = {0}, sampled[TR_MAX_MORPHS] = {0};
    TR_EACH (t, a->targets) {
        tr_node part = tr_model_part(world, a->root, t->node);
        if (!may_set(players, part, t))
            continue;
        memcpy(values, a->before.items + t->offset, t->width * sizeof *values);
        for (int i = covering; i < a->layer_count; i++)
            apply_layer(a, t, i, moments[i], values, sampled);
        set_channel(world, part, t, values);
        t->written = hash_of_channel(world, part, t);
    }
    if (covering)
        drop_layers(a, covering);
    if (moments[covering].share < 1)
        return;
    if (covering || !a->is_covered)
        release_resting_targets(a, world);
    a->is_covered = true;
    if (a->layer_count == 1 && moments[covering].ended)
        stop(a);
}

/* Drops the oldest layer. The remaining ones go on fading from the pose that it had reached. */
static void freeze_first_layer(animator *a, const tr_world *world, double now)
{
    moment when = moment_of(&a->layers[0], tr_node_model(world, a->root), now);
    double sampled[TR_MAX_MORPHS] = {0};
    TR_EACH (t, a->targets)
        apply_layer(a, t, 0, when, a->before.items + t->offset, sampled);
    drop_layers(a, 1);
    a->is_covered = false;
}

void tr_play_clip(tr_clip_players *players, tr_world *world, tr_node root, const tr_playback *playback, double time)
{
    animator *a = tr_table_find(&players->by_node, tr_hash_number(root));
    if (!a) {
        a = TR_NEW(animator);
        a->root = root;
        tr_table_add(&players->by_node, &a->link, tr_hash_number(root));
        TR_PUSH(players->all, a);
    }
    if (a->layer_count == MOST_LAYERS)
        freeze_first_layer(a, world, time);
    if (!a->layer_count)
        add_posed_targets(a, world);
    add_layer(a, world, (layer){*playback, time, ++players->last_serial});
    pose_parts(players, a, world, time);
}

void tr_stop_clips(tr_clip_players *players, tr_node root)
{
    animator *a = tr_table_find(&players->by_node, tr_hash_number(root));
    if (a)
        stop(a);
}

static void free_animator(tr_clip_players *players, animator *a)
{
    tr_table_remove(&players->by_node, &a->link);
    free(a->targets.items);
    free(a->before.items);
    free(a->rest.items);
    free(a);
}

static bool is_playing(const animator *a, const tr_world *world)
{
    return a->layer_count && tr_node_exists(world, a->root);
}

/* When the newest clip last went back to its start, if it has since the parts were posed; else NAN. */
static double time_of_return(const animator *a, const tr_world *world, double now)
{
    const layer *l = &a->layers[a->layer_count - 1];
    double length = tr_node_model(world, a->root)->clips.items[l->playback.clip].duration;
    double speed = fabs(l->playback.speed);
    if (!l->playback.loop || length == 0 || speed == 0)
        return NAN;
    double before = tr_max(a->posed_at - l->start, 0) * speed, played = tr_max(now - l->start, 0) * speed;
    double lap_start = before - fmod(before, length), into_lap = fmod(played, length);
    return played - into_lap > lap_start + length / 2 ? now - into_lap / speed : NAN;
}

/* For collisions, parts are swept to the end of a loop, and teleport back to its start. */
static void wrap_loop(const tr_clip_players *players, animator *a, tr_world *world, double now)
{
    double when = time_of_return(a, world, now);
    if (isnan(when))
        return;
    pose_parts(players, a, world, tr_max(when - TR_INSTANT, a->posed_at));
    tr_continuous_end(world);
    pose_parts(players, a, world, tr_min(when + TR_INSTANT, now));
    tr_continuous_begin(world);
}

void tr_clips_advance(tr_clip_players *players, tr_world *world, double time)
{
    size_t kept = 0;
    TR_EACH (each, players->all) {
        if (is_playing(*each, world)) {
            if (tr_continuous_is_on(world))
                wrap_loop(players, *each, world, time);
            pose_parts(players, *each, world, time);
            players->all.items[kept++] = *each;
        } else {
            free_animator(players, *each);
        }
    }
    players->all.count = kept;
}

bool tr_clips_are_playing(const tr_clip_players *players, const tr_world *world)
{
    TR_EACH (each, players->all)
        if (is_playing(*each, world))
            return true;
    return false;
}

const tr_clip_layer *tr_clips_on(const tr_clip_players *players, tr_node root, size_t *count)
{
    const animator *a = tr_table_find(&players->by_node, tr_hash_number(root));
    *count = a ? (size_t)a->layer_count : 0;
    return a ? a->layers : NULL;
}

void tr_clips_each_driven(const tr_clip_players *players, const tr_world *world, tr_node root,
                          void (*visit)(void *context, tr_node part, tr_channel channel), void *context)
{
    const animator *a = tr_table_find(&players->by_node, tr_hash_number(root));
    if (!a)
        return;
    TR_EACH (t, a->targets) {
        tr_node part = tr_model_part(world, root, t->node);
        if (part && hash_of_channel(world, part, t) == t->written)
            visit(context, part, (tr_channel)t->channel);
    }
}

void tr_clips_find_players(const tr_clip_players *players, const tr_world *world, tr_nodes *found)
{
    TR_EACH (each, players->all)
        if (is_playing(*each, world))
            TR_PUSH(*found, (*each)->root);
}

void tr_clips_clear(tr_clip_players *players)
{
    TR_EACH (each, players->all)
        free_animator(players, *each);
    free(players->all.items);
    tr_table_free(&players->by_node);
    *players = (tr_clip_players){.last_serial = players->last_serial};
}
