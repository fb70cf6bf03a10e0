/* The publisher's workings, for its own files alone.
 *
 * An object that any viewer knows has an entity, which works out once a tick what there is to tell of it. Each viewer
 * has a `tr_replicated_entity` for it, which only notes which fields are dirty: their values are read when they are
 * sent. */
#pragma once

#include "base/sparse.h"
#include "net/publish/asset_registry.h"
#include "net/publish/earthwork_feed.h"
#include "net/publish/publisher.h"
#include "scene/index.h"
#include "scene/journal.h"

#include <float.h>

#define TR_EXTRA_BIT(extra) (1U << (extra))
#define TR_ORIENTATION_PROPERTIES TR_CHANGED(TR_PROP_ORIENTATION, TR_PROP_YAW, TR_PROP_PITCH, TR_PROP_ROLL)
#define TR_PREDICTED_PROPERTIES tr_mask_union(TR_CHANGED(TR_PROP_AT), TR_ORIENTATION_PROPERTIES)

/* What has not changed for this many ticks is at rest. */
enum { TR_RESTING_TICKS = 10 };

typedef struct {
    tr_change_mask properties; /* the journal's bits */
    unsigned extras;
} tr_fields;

static inline bool tr_fields_are_empty(tr_fields fields)
{
    return tr_mask_is_empty(fields.properties) && !fields.extras;
}

/* Within the bytes that a tick's packets share. */
typedef struct {
    uint32_t offset, size;
} tr_span;

typedef struct tr_replicated_entity tr_replicated_entity;

/* How far an object went, and how far it turned, in a second. */
typedef struct {
    double speed, spin;
} tr_speeds;

typedef struct {
    /* Every viewer reads these in every tick, while it is sampled. */
    tr_vec3 where;
    tr_span sample;
    bool is_avatar, is_urgent;

    tr_node node;
    uint64_t id;
    TR_ARRAY(tr_replicated_entity *) watchers;
    tr_registered_asset *asset, *picture;
    struct tr_rig_name *rig;

    tr_fields recorded; /* what `record` holds, in `record_tick` */
    tr_span record;
    uint64_t record_tick;

    size_t active_place;    /* among the publisher's active ones, plus one; or 0 */
    tr_change_mask changed; /* since the last tick, in so many frames: */
    unsigned frames;

    /* Channels: those that are sampled; that follow a trajectory; that clips drive; that clips drove in this tick. */
    unsigned sampled, on_trajectory, driven, driven_now;
    tr_pose seen;
    uint64_t seen_angles, motions_version, clips_version, moved_in[TR_POSE_CHANNELS];
    tr_trajectories trajectories;
    unsigned ticks_since_start, jumps, fineness;
    tr_speeds speeds[2];
} tr_entity;

/* A ring, whose head is in the viewer. */
typedef struct tr_queue_link {
    struct tr_queue_link *next, *previous;
} tr_queue_link;

struct tr_replicated_entity {
    tr_link link; /* by id */
    tr_queue_link turn;
    tr_viewer *viewer;
    tr_entity *entity;
    tr_fields dirty;
    uint64_t sent_in;       /* the tick of its last record; 0 until it has had one */
    uint32_t watcher_place; /* in its entity */
    uint32_t sampled_place; /* in its viewer's sampler, plus one; or 0 */
    bool is_sampled_as_avatar;
};

/* Its three arrays run side by side, so that each pass over them reads no more than it needs. */
typedef struct {
    TR_ARRAY(tr_replicated_entity *) knowns;
    TR_ARRAY(const tr_entity *) entities;
    TR_ARRAY(float) credits; /* one is sent each time that its credit reaches 1 */
    float edge;              /* the squared distance within which the nearest last were */
    float reach;             /* rates fall as this over the distance */
    size_t first;            /* to be served, so that none starves when there is no room for all */
} tr_sampler;

struct tr_viewer {
    tr_publisher *publisher;
    size_t place;
    tr_user_id user;
    tr_table known;
    tr_sparse slots_known;                 /* a bit for each, since asking the table would miss the cache */
    tr_queue_link arrivals, news, repeats; /* those that are dirty fields */
    TR_ARRAY(uint64_t) gone;
    tr_sampler avatars, others;
    tr_earthwork_feed earthworks;

    tr_vec3 anchor; /* interest is measured from here, and the eye is never far off */
    double sight;
    tr_node avatar;
    double last_written; /* in real seconds */
    uint64_t settings_version;
    bool has_begun, has_arrived, is_unrationed;
};

/* For each object, by slot. */
typedef struct {
    tr_node node, root; /* its top-level object when that was last measured */
    uint64_t id;        /* 0 until one is needed */
    tr_entity *entity;
    tr_change_mask withheld; /* the journal's bits for what is to be told once it shows */
} tr_listing;

/* For each top-level object, by slot. */
typedef struct {
    tr_box box;   /* padded, once it has moved */
    uint32_t due; /* the tick before which it is not worth measuring again */
    bool is_stale, is_indexed, is_always_wanted;
} tr_root;

/* All that a viewer's interest needs to know of where a root is. */
typedef struct {
    tr_vec3 centre, half;
} tr_root_extent;

/* A sound that may come and go between two ticks. */
typedef struct {
    tr_node node;
    tr_registered_asset *asset;
    tr_voice voice;
    tr_vec3 where;
    tr_user_id audience;
    double end;
} tr_one_shot_sound;

typedef TR_ARRAY(tr_one_shot_sound) tr_one_shot_sounds;

struct tr_publisher {
    tr_publisher_source source;
    tr_world *world;
    TR_ARRAY(tr_viewer *) viewers;
    tr_sparse listings, roots;
    uint64_t last_id, tick, settings_version;
    tr_moment moment;
    double world_seconds; /* since the tick before */

    tr_index *index;           /* of roots */
    tr_nodes stale, to_review; /* roots to measure; objects whose viewers may have changed */
    tr_nodes concealed;        /* objects with something withheld */
    bool may_reveal;           /* a change may have made one of those show */
    TR_ARRAY(tr_entity *) active;
    tr_one_shot_sounds short_sounds, one_shot_sounds;
    tr_buffer shared;

    tr_asset_registry registry;
    tr_table rig_names;
    uint64_t last_rig_id;
    struct tr_defaults *defaults;

    /* Room to work in. */
    tr_index_items found;
    tr_nodes nodes;
    TR_ARRAY(float) squares;
    TR_ARRAY(uint32_t) chosen;
};

/* publisher.c */
tr_listing *tr_listing_of(tr_publisher *publisher, tr_node node);
tr_entity *tr_entity_find(const tr_publisher *publisher, tr_node node);
tr_entity *tr_entity_make(tr_publisher *publisher, tr_node node);
void tr_entity_free(tr_publisher *publisher, tr_entity *entity);
void tr_entity_mark_dirty(const tr_entity *entity, tr_fields fields);

/* Absorbs, and brings each viewer's interest up to date. */
void tr_publisher_take_stock(tr_publisher *publisher);

/* roots.c */
void tr_root_mark(tr_publisher *publisher, tr_node root);
void tr_root_forget(tr_publisher *publisher, tr_node node);
void tr_roots_measure(tr_publisher *publisher);

/* Endless for one that is always wanted. */
static inline tr_root_extent tr_root_bounds(const tr_publisher *publisher, uint32_t slot)
{
    const tr_root *row = tr_sparse_at(&publisher->roots, slot);
    return row->is_always_wanted ? (tr_root_extent){TR_ZERO, {DBL_MAX, DBL_MAX, DBL_MAX}}
                                 : (tr_root_extent){tr_box_centre(row->box), tr_box_half(row->box)};
}

/* flow.c */
void tr_replication_begin(tr_publisher *publisher, tr_entity *entity);
void tr_replication_end(tr_publisher *publisher, tr_entity *entity);
void tr_replication_wake(tr_publisher *publisher, tr_entity *entity);
void tr_replication_advance(tr_publisher *publisher);

/* description.c */
void tr_descriptions_begin(tr_publisher *publisher);
void tr_descriptions_end(tr_publisher *publisher);
void tr_description_release(tr_publisher *publisher, tr_entity *entity);

/* Appends its record. With the kind among the fields, that is all of it. */
void tr_describe(tr_publisher *publisher, tr_entity *entity, tr_fields fields, tr_buffer *out);
void tr_describe_settings(tr_publisher *publisher, tr_buffer *out);

/* concealment.c */
/* Whether the property is one that says something (-text, -label or -texture), and cannot be seen. */
bool tr_is_concealed(const tr_world *world, tr_node node, tr_property_id id);

/* True if it must not be told yet. It will then be dirty, or offered to viewers again, once it shows. */
bool tr_withhold_property(tr_publisher *publisher, tr_node node, tr_property_id id);
bool tr_withhold_object(tr_publisher *publisher, tr_node node);

bool tr_change_may_reveal(tr_change_mask what);
void tr_reveal_what_shows(tr_publisher *publisher);

/* interest.c */
tr_replicated_entity *tr_replicated_entity_find(const tr_viewer *viewer, tr_node node);
void tr_replicated_entity_mark_dirty(tr_replicated_entity *known, tr_fields fields);
void tr_replicated_entity_drop(tr_replicated_entity *known);
void tr_replicated_entity_leave_queue(tr_replicated_entity *known);
void tr_interests_review(tr_publisher *publisher, const tr_nodes *nodes);
void tr_interest_move(tr_viewer *viewer, const tr_viewer_position *viewpoint);

/* sampler.c */
void tr_sampler_update(tr_replicated_entity *known);
void tr_sampler_leave(tr_replicated_entity *known);
void tr_sampler_free(tr_sampler *sampler);
void tr_samplers_write(tr_viewer *viewer, tr_vec3 eye, size_t room, tr_buffer *out);

/* chimes.c */
void tr_one_shot_sounds_notice(tr_publisher *publisher, tr_node sound);
void tr_one_shot_sounds_begin_tick(tr_publisher *publisher);
void tr_one_shot_sounds_write(const tr_viewer *viewer, tr_buffer *out);
void tr_one_shot_sounds_free(tr_publisher *publisher);
