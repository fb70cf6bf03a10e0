/* Which viewers have which objects, and what each has yet to be sent.
 *
 * An object that any viewer has is an entity. Each of those viewers has a replicated entity for it, whose dirty mask
 * says which fields are to be sent. The values are read only as they are sent, so a slow viewer costs bounded memory.
 */
#pragma once

#include "base/sparse.h"
#include "net/publish/asset_registry.h"
#include "net/publish/sampler.h"
#include "net/publish/source.h"
#include "scene/journal.h"
#include "scene/plots/formula.h"
#include "scene/plots/samples.h"

#define TR_EXTRA_BIT(extra) (1U << (extra))
#define TR_ORIENTATION_PROPERTIES TR_CHANGED(TR_PROP_ORIENTATION, TR_PROP_YAW, TR_PROP_PITCH, TR_PROP_ROLL)

/* A viewer predicts these for their own avatar. */
#define TR_PREDICTED_PROPERTIES tr_mask_union(TR_CHANGED(TR_PROP_AT), TR_ORIENTATION_PROPERTIES)

/* What has not changed for this many ticks is at rest. */
enum { TR_RESTING_TICKS = 10 };

/* A set of a record's fields. */
typedef struct {
    tr_change_mask properties;
    unsigned extras;
} tr_fields;

static inline bool tr_fields_are_empty(tr_fields fields)
{
    return tr_mask_is_empty(fields.properties) && !fields.extras;
}

/* The properties whose rows have any of these replication flags. */
tr_change_mask tr_properties_flagged(unsigned flags);

/* In metres and in degrees, each a second. */
typedef struct {
    double speed, spin;
} tr_speeds;

typedef struct tr_replicated_entity tr_replicated_entity;

typedef struct {
    tr_latest_sample sample;
    bool is_avatar;
    tr_node node;
    uint64_t id;
    TR_ARRAY(tr_replicated_entity *) watchers;
    tr_registered_asset *asset, *picture, *outlines[TR_OUTLINE_SLOTS];
    struct tr_rig_id *rig;

    /* The record that was last encoded for it: in which tick, or 0 if it is out of date, and with which fields. */
    uint64_t record_tick;
    tr_fields recorded;
    tr_span record;

    size_t active_place;    /* its index among the table's active entities, plus one; or 0 */
    tr_change_mask changed; /* since the last tick */
    unsigned frames;        /* in how many frames it has changed since the last tick */

    /* The rest is replication_policy.c's. These are sets of pose channels, by what is moving them. */
    unsigned sampled, on_trajectory, driven /* by clips, in the last tick */, driven_now;
    tr_pose seen; /* in the last tick */
    uint64_t seen_angles, motions_version, clips_version, moved_in[TR_POSE_CHANNELS];
    tr_trajectories trajectories;
    unsigned ticks_since_start, jumps, fineness;
    tr_speeds speeds[2]; /* in the last tick, and in the one before */
} tr_entity;

typedef struct {
    tr_publisher_source source;
    tr_tick tick;
    tr_change_mask unsent; /* the properties that no record has as such */
    tr_asset_registry assets;
    TR_ARRAY(tr_entity *) active; /* those that have changed, or are animated */
    tr_sparse rows;               /* each object's id and entity, by slot */
    tr_table rig_ids;
    uint64_t last_id, last_rig_id;
} tr_entity_table;

/* A circular doubly linked list, whose head is a link that belongs to no entity. */
typedef struct tr_queue_link {
    struct tr_queue_link *next, *previous;
} tr_queue_link;

/* Each is safe whether or not the link is in a queue. Joining puts it last. */
void tr_queue_join(tr_queue_link *link, tr_queue_link *head);
void tr_queue_leave(tr_queue_link *link);

typedef enum { TR_ALL_SENT, TR_SENDING_START, TR_SENDING_SAMPLES, TR_APPENDING } tr_transfer_stage;

/* How far one viewer has been sent one plot's samples. It is plot_feed.c's. */
typedef struct {
    tr_queue_link queue;
    const tr_entity *entity;
    tr_samples *start, *samples; /* references to what the viewer has, or is being sent; either may be NULL */
    tr_transfer_stage stage;
    size_t rows_sent; /* in that stage */
    bool is_rationed;
} tr_plot_transfer;

/* The entities that one viewer has, or is about to be sent. */
typedef struct {
    tr_entity_table *table;
    tr_table by_id;
    tr_sparse slots; /* a bit for each object that it has, since a look-up by id would miss the cache */
    tr_node avatar;

    /* A dirty one waits in one of these: if it was never sent, was last sent long ago, or was sent lately. */
    tr_queue_link arrivals, changes, repeats;
    tr_queue_link plots;     /* the transfers that may have something to send */
    TR_ARRAY(uint64_t) gone; /* the ids that the viewer must be told to remove */
    tr_sampler avatars, others;
} tr_scope;

struct tr_replicated_entity {
    tr_link link; /* by id */
    tr_queue_link queue;
    tr_scope *scope;
    tr_entity *entity;
    tr_plot_transfer *plot; /* for a plot, once it has had a record */
    tr_fields dirty;
    uint64_t sent_in;       /* the tick of its last record; 0 until it has had one */
    uint32_t watcher_place; /* its index among its entity's watchers */
    uint32_t sampled_place; /* its index in its sampler, plus one; or 0 */
    bool is_sampled_as_avatar;
};

void tr_entity_table_init(tr_entity_table *table, tr_publisher_source source);

/* Once every scope has been freed, and every asset released. */
void tr_entity_table_free(tr_entity_table *table);

/* An object's id, which it is given when first asked for; 0 if the object does not exist. */
uint64_t tr_entity_id(tr_entity_table *table, tr_node node);

/* NULL if no viewer has the object. */
tr_entity *tr_entity_find(const tr_entity_table *table, tr_node node);

/* For an object that has none. Add it to a scope at once; it is freed when the last scope drops it. */
tr_entity *tr_entity_create(tr_entity_table *table, tr_node node);

/* Drops a deleted object from every scope. */
void tr_entity_forget(tr_entity_table *table, tr_node node);

void tr_entity_activate(tr_entity_table *table, tr_entity *entity);
void tr_entity_deactivate(tr_entity_table *table, tr_entity *entity);

/* For every viewer that has it. */
void tr_entity_mark_dirty(const tr_entity *entity, tr_fields fields);

/* Viewers know a rig by a number, so as to tell which objects share it. An entity keeps the first that it is given. */
uint64_t tr_entity_rig_id(tr_entity_table *table, tr_entity *entity, const tr_rig *rig);

/* A scope must not be moved afterwards. */
void tr_scope_init(tr_scope *scope, tr_entity_table *table);
void tr_scope_free(tr_scope *scope);

/* Queues it as an arrival, with every field dirty. */
void tr_scope_add(tr_scope *scope, tr_entity *entity);

/* NULL if the object is not in the scope. */
tr_replicated_entity *tr_scope_find(const tr_scope *scope, tr_node node);

static inline bool tr_scope_has_slot(const tr_scope *scope, uint32_t slot)
{
    const uint64_t *bits = tr_sparse_find(&scope->slots, slot / 64);
    return bits && *bits >> slot % 64 & 1;
}

/* NULL if the queue is empty. */
static inline tr_replicated_entity *tr_queue_first(const tr_queue_link *head)
{
    return head->next == head ? NULL
                              : (tr_replicated_entity *)((char *)head->next - offsetof(tr_replicated_entity, queue));
}

void tr_replicated_entity_mark_dirty(tr_replicated_entity *replicated, tr_fields fields);

/* After its dirty fields have been written. */
void tr_replicated_entity_mark_sent(tr_replicated_entity *replicated);

/* Puts it into its viewer's sampler or takes it out, after its entity has begun or ceased to be sampled. */
void tr_replicated_entity_update_sampling(tr_replicated_entity *replicated);

/* Frees it, and its entity if no other viewer has that. */
void tr_replicated_entity_drop(tr_replicated_entity *replicated);
