/* A publisher and replicas in one process, on a clock of the test's own. */
#pragma once

#include "animation/owned_value.h"
#include "net/protocol/field.h"
#include "net/publish/concealment.h"
#include "net/publish/publisher.h"
#include "net/replica/replica.h"
#include "puppet.h"
#include "scene/components/lifetime.h"
#include "scene/components/material.h"
#include "scene/components/sign.h"
#include "scene/journal.h"
#include "scene/query.h"
#include "scene/replica_access.h"
#include "scene/transform.h"
#include "stage/stage.h"
#include "unit.h"

enum { FRAMES_A_TICK = 3 };
#define FRAME (1.0 / 60)

typedef struct {
    tr_buffer bytes;
    double due;
} packet;

typedef struct {
    tr_viewer *viewer;
    tr_replica *replica;
    tr_world *world;
    tr_user_id user;
    tr_viewer_position viewpoint;
    double latency;
    bool skips, withholds_assets;
    TR_ARRAY(packet) in_flight;
    tr_texts wanted;
    size_t bytes, largest;
} watcher;

typedef struct {
    tr_stage *stage;
    tr_world *world;
    tr_publisher *publisher;
    TR_ARRAY(watcher *) watchers;
    double now;
    uint64_t frames;
    bool is_stalled; /* the stage takes no steps */
} theatre;

static inline theatre open_theatre(void)
{
    tr_stage *stage = tr_stage_create("test");
    return (theatre){stage, stage->world,
                     tr_publisher_create((tr_publisher_source){stage->world, &stage->movers, &stage->clips}),
                     .now = 100};
}

static inline void note_wanted(void *context, const char *hash)
{
    TR_PUSH(((watcher *)context)->wanted, tr_copy_text(hash));
}

static inline watcher *add_watcher(theatre *t, tr_user_id user, double sight)
{
    watcher *w = TR_NEW(watcher);
    *w = (watcher){
        tr_viewer_create(t->publisher, user), tr_replica_create(note_wanted, w), NULL, user, {.sight = sight}};
    w->world = tr_replica_world(w->replica);
    TR_PUSH(t->watchers, w);
    return w;
}

static inline void close_theatre(theatre *t)
{
    TR_EACH (each, t->watchers) {
        watcher *w = *each;
        tr_viewer_destroy(w->viewer);
        tr_replica_destroy(w->replica);
        TR_EACH (sent, w->in_flight)
            free(sent->bytes.items);
        free(w->in_flight.items);
        tr_texts_free(&w->wanted);
        free(w);
    }
    free(t->watchers.items);
    tr_publisher_destroy(t->publisher);
    tr_stage_destroy(t->stage);
}

static inline void send_tick(theatre *t)
{
    tr_publisher_begin_tick(t->publisher, t->now);
    TR_EACH (each, t->watchers) {
        watcher *w = *each;
        if (w->skips)
            continue;
        packet sent = {.due = t->now + w->latency};
        tr_viewer_write(w->viewer, &w->viewpoint, &sent.bytes);
        w->bytes += sent.bytes.count;
        w->largest = sent.bytes.count > w->largest ? sent.bytes.count : w->largest;
        TR_PUSH(w->in_flight, sent);
    }
}

static inline void give_assets(const theatre *t, watcher *w)
{
    TR_EACH (hash, w->wanted) {
        const tr_blob *asset = tr_publisher_asset(t->publisher, *hash);
        assert_non_null(asset);
        tr_replica_give_asset(w->replica, *hash, asset->bytes, asset->size);
    }
    tr_texts_free(&w->wanted);
}

/* The visitor's clock is not the host's. */
static inline void watch(const theatre *t, watcher *w)
{
    const double skew = 5000;
    while (w->in_flight.count && w->in_flight.items[0].due <= t->now) {
        tr_buffer bytes = w->in_flight.items[0].bytes;
        tr_error err;
        if (!tr_replica_receive(w->replica, bytes.items, bytes.count, t->now + skew, &err))
            fail_msg("%s", err.message);
        free(bytes.items);
        memmove(w->in_flight.items, w->in_flight.items + 1, --w->in_flight.count * sizeof(packet));
    }
    if (!w->withholds_assets)
        give_assets(t, w);
    tr_journal_clear(w->world);
    tr_replica_advance(w->replica, t->now + skew);
    tr_world_end_frame(w->world);
}

static inline void run_frames(theatre *t, int count)
{
    for (int i = 0; i < count; i++) {
        t->now += FRAME;
        tr_publisher_absorb(t->publisher);
        if (!t->is_stalled)
            tr_stage_step(t->stage);
        if (++t->frames % FRAMES_A_TICK == 0)
            send_tick(t);
        TR_EACH (w, t->watchers)
            watch(t, *w);
    }
}

static inline tr_node copy_of(const theatre *t, const watcher *w, tr_node node)
{
    return tr_replica_node(w->replica, tr_publisher_id(t->publisher, node));
}

static inline tr_node add_cube(tr_world *world, tr_vec3 at, double size)
{
    tr_mesh *mesh = tr_mesh_from_primitive(tr_world_meshes(world), &(tr_primitive){TR_CUBE, {size, size, size}});
    tr_node node = tr_node_create(world, TR_SHAPE, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    tr_node_set_position(world, node, at);
    return node;
}

static inline bool same_numbers(tr_numbers a, tr_numbers b, double tolerance)
{
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (!(fabs(a.items[i] - b.items[i]) <= tolerance * (1 + fabs(a.items[i]))))
            return false;
    return a.count == b.count;
}

static inline bool same_image(const tr_image *a, const tr_image *b)
{
    return a && b ? a->width == b->width && a->height == b->height && !memcmp(a->pixels, b->pixels, tr_image_size(a))
                  : a == b;
}

static inline bool same_value(const theatre *t, const watcher *w, const tr_type *type, tr_value a, tr_value b,
                              double tolerance)
{
    switch (type->kind) {
    case TR_FLAG:
        return a.flag == b.flag;
    case TR_CHOICE:
        return a.choice == b.choice;
    case TR_INTEGER:
        return a.number == b.number;
    case TR_TEXT:
    case TR_WORDS:
        return a.text.size == b.text.size && !memcmp(a.text.bytes, b.text.bytes, a.text.size);
    case TR_NODE:
        return copy_of(t, w, a.node) == b.node;
    case TR_LINE_POINTS:
        for (size_t i = 0; i < a.points.count && i < b.points.count; i++)
            if (tr_distance(a.points.items[i].position, b.points.items[i].position) > tolerance)
                return false;
        return a.points.count == b.points.count;
    case TR_IMAGE:
        return same_image(a.image, b.image);
    default:
        return same_numbers(tr_value_components(type, &a), tr_value_components(type, &b), tolerance);
    }
}

static inline bool lacks_bones(const theatre *t, const watcher *w, tr_node skin)
{
    const tr_rig *rig = tr_node_rig(t->world, skin, &(uint32_t){0});
    for (tr_node node = tr_node_first_child(t->world, TR_WORLD); rig && node;
         node = tr_node_next_in_tree(t->world, TR_WORLD, node))
        if (tr_node_rig(t->world, node, &(uint32_t){0}) == rig && !tr_node_is_for(t->world, node, w->user))
            return true;
    return false;
}

static inline bool same_box(const theatre *t, const watcher *w, tr_node node, tr_node copy, double tolerance)
{
    tr_oriented_box a = tr_drawable_box(t->world, node), b = tr_drawable_box(w->world, copy);
    size_t count = sizeof a / sizeof(double);
    return same_numbers((tr_numbers){(double *)&a, count}, (tr_numbers){(double *)&b, count}, tolerance) ||
           lacks_bones(t, w, node);
}

/* What differs between an object and its copy, or NULL. */
static inline const char *difference_in(const theatre *t, const watcher *w, tr_node node, double tolerance)
{
    tr_node copy = copy_of(t, w, node);
    if (!copy || tr_node_kind(w->world, copy) != tr_node_kind(t->world, node))
        return copy ? "kind" : "existence";
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        if (!(property->kinds & tr_node_kind(t->world, node)) || property->access->derived || id == TR_PROP_LIFETIME ||
            tr_is_concealed(t->world, node, id))
            continue;
        tr_value a = tr_node_get(t->world, node, property), b = tr_node_get(w->world, copy, property);
        if (property->replication & TR_HOST_ONLY
                ? property->type.kind == TR_TEXT && b.text.size
                : a.unset != b.unset || !same_value(t, w, &property->type, a, b, tolerance))
            return property->name;
    }
    if (tr_node_end_time(t->world, node) != tr_node_end_time(w->world, copy))
        return "end";
    const tr_voice *voice = tr_node_voice(t->world, node), *heard = tr_node_voice(w->world, copy);
    if (voice && !(heard->sound && heard->sound->frames == voice->sound->frames && heard->loop == voice->loop))
        return "voice";
    const tr_sign *sign = tr_node_sign(t->world, node);
    if (sign && sign->made_at != tr_node_sign(w->world, copy)->made_at)
        return "age";
    return tr_node_mesh(t->world, node) && !same_box(t, w, node, copy, tolerance + 1e-9) ? "box" : NULL;
}

/* A copy has such an object only if it was heard before it was muted. */
static inline bool is_in_muted_sound(const tr_world *world, tr_node node)
{
    while (node && !(tr_node_kind(world, node) == TR_SOUND && !tr_node_shown(world, node)))
        node = tr_node_parent(world, node);
    return node;
}

/* For a watcher who sees everything that is for them. */
static inline void assert_copied(const theatre *t, const watcher *w, double tolerance)
{
    size_t count = 0;
    TR_EACH_CHILD (whole, t->world, TR_WORLD)
        TR_EACH_IN_TREE (node, t->world, whole) {
            bool is_for_them =
                tr_node_is_for(t->world, node, w->user) && (copy_of(t, w, node) || !is_in_muted_sound(t->world, node));
            const char *difference = is_for_them           ? difference_in(t, w, node, tolerance)
                                     : copy_of(t, w, node) ? "audience"
                                                           : NULL;
            if (difference)
                fail_msg("in frame %d, object %d differs for user %d in %s", (int)t->frames,
                         (int)tr_publisher_id(t->publisher, node), (int)w->user, difference);
            count += is_for_them || node == tr_world_first_camera(t->world);
        }
    assert_int_equal(tr_world_object_count(w->world), count);
    const tr_world_settings *a = tr_world_get_settings(t->world), *b = tr_world_get_settings(w->world);
    assert_memory_equal(a, b, offsetof(tr_world_settings, camera));
    tr_node camera = copy_of(t, w, a->camera);
    assert_int_equal(b->camera, camera ? camera : tr_world_first_camera(w->world));
}

static inline tr_node add_sound(tr_world *world, double seconds, bool loop, bool placed)
{
    tr_voice voice = {tr_sound_create(1000, 1, (size_t)(seconds * 1000)), 1, 0, tr_world_time(world), 1, loop, placed};
    tr_node node = tr_node_create_sound(world, &voice, &(tr_error){0});
    tr_sound_release(voice.sound);
    return node;
}

static inline void start_motion(const theatre *t, tr_node node, tr_motion motion, double seconds, double plays)
{
    tr_timing timing = {tr_world_time(t->world), seconds, plays, TR_LINEAR};
    tr_movers_start(&t->stage->movers, node, &motion, &timing, (tr_ticket){1});
}

static inline tr_motion tween_of(tr_property_id id, tr_value to)
{
    return (tr_motion){TR_TWEEN, .tween = {tr_property_by_id(id), to}};
}
