/* The replica's workings, for its own files alone.
 *
 * Samples are taken as a message comes, since gliding looks ahead. The rest waits in a queue, and takes effect as the
 * moment shown enters the tick that it tells of. */
#pragma once

#include "base/sparse.h"
#include "net/replica/asset_cache.h"
#include "net/replica/replica.h"
#include "net/replica/timeline.h"
#include "scene/journal.h"

/* A trajectory that an object follows, until another takes over. */
typedef struct {
    tr_trajectory trajectory;
    double until;
    bool is_smoothing; /* the copy's own, to smooth a value that is sent in every tick */
} tr_followed_trajectory;

typedef struct {
    tr_link link; /* by id */
    uint64_t id;
    tr_node node;  /* the world's owner may have deleted it */
    tr_kind kind;  /* on the host: a shape is a group here until its asset comes */
    size_t memory; /* bytes that the host has had it keep */

    /* What is to be fitted once its assets have come. */
    tr_cached_asset *asset, *picture;
    tr_extra asset_use;                  /* TR_EXTRA_KIND once it has been */
    const tr_property *picture_property; /* NULL once it has been */
    uint64_t rig_id;
    uint32_t rig_index;
    TR_ARRAY(tr_affine) held_joints;
    TR_ARRAY(double) morph;
    struct tr_shared_rig *rig;
    bool is_awaiting;

    TR_ARRAY(tr_followed_trajectory) trajectories;
    TR_ARRAY(tr_clip_layer) layers;
    uint64_t last_layer_played;
    unsigned driven;
    bool is_on_trajectory;

    tr_change_mask last_properties; /* the journal's bits for its last record, which was stamped: */
    tr_moment last_received;
    double lag; /* that it glided with when it last did */
} tr_replica_object;

typedef struct {
    tr_moment stamp;
    uint8_t *bytes;
    size_t size;
} tr_packet;

/* A short sound that the copy plays out by itself. */
typedef struct {
    tr_node node;
    tr_cached_asset *asset; /* while it is awaited */
    double until;           /* on the world's clock */
} tr_one_shot_playback;

typedef TR_ARRAY(uint64_t) tr_ids;

struct tr_replica {
    tr_world *world;
    tr_timeline timeline;
    TR_ARRAY(tr_packet) packets;
    size_t packet_bytes;
    tr_moment stamp; /* of the packet being read */
    bool has_received_all, has_arrived;

    tr_table objects, rigs, interpolations;
    tr_sparse by_slot;
    size_t memory;
    tr_ids awaiting, on_trajectory;
    TR_ARRAY(struct tr_interpolation *) all_interpolations;
    tr_clip_players clips;
    TR_ARRAY(tr_one_shot_playback) one_shots;
    tr_asset_cache assets;
    bool assets_have_come;

    tr_world_settings first_settings, settings_before, settings;
    double settings_received, settings_start; /* they change gradually between these, on the real clock */
    uint64_t camera;
};

/* copied.c. These give NULL for one whose node is gone. */
tr_replica_object *tr_replica_object_find(const tr_replica *replica, uint64_t id);
tr_replica_object *tr_replica_object_at(const tr_replica *replica, tr_node node);
tr_replica_object *tr_replica_object_create(tr_replica *replica, uint64_t id, uint64_t kind, tr_reader fields);
void tr_replica_object_place(tr_replica *replica, tr_replica_object *object, tr_reader place);
void tr_replica_object_remove(tr_replica *replica, uint64_t id);
void tr_replica_objects_clear(tr_replica *replica);

/* records.c */
void tr_records_read(tr_replica *replica, tr_reader section);
void tr_settings_read(tr_replica *replica, tr_reader section);
void tr_settings_show(tr_replica *replica);

/* fitting.c */
void tr_asset_binding_read(tr_replica *replica, tr_replica_object *object, tr_extra extra, const tr_wire_field *field);
void tr_asset_binding_read_picture(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                                   const tr_wire_field *field);
void tr_asset_binding_read_morph(tr_replica *replica, tr_replica_object *object, tr_numbers weights);
void tr_asset_binding_release(tr_replica *replica, tr_replica_object *object);

/* Gives it what has come, and has it await the rest. */
void tr_bind_assets(tr_replica *replica, tr_replica_object *object);
void tr_bind_awaited_assets(tr_replica *replica);

/* following.c */
void tr_animation_read_trajectories(tr_replica *replica, tr_replica_object *object, tr_reader in);
void tr_animation_read_clips(tr_replica *replica, tr_replica_object *object, tr_reader layers);
void tr_animation_play_clips(tr_replica *replica, tr_replica_object *object);

/* Sets it at once, or over the tick if it was also set in the one before. */
void tr_animation_set(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                      const tr_value *value);
void tr_animation_release(tr_replica *replica, tr_replica_object *object);
void tr_animation_advance(tr_replica *replica);

/* glide.c. `gap` is the real time since the message before. */
void tr_interpolation_add(tr_replica *replica, const tr_sample *sample, bool is_avatar, tr_moment stamp, double gap);

/* The packet being read has set these channels exactly; has given them to something else. */
void tr_interpolation_settle(tr_replica *replica, const tr_replica_object *object, unsigned channels);
void tr_interpolation_cancel(tr_replica *replica, uint64_t id, unsigned channels);

/* After a record that gave it a new parent, and those channels. Its samples so far are in the old parent's frame, so it
 * does not go on from them. */
void tr_interpolation_restart(tr_replica *replica, const tr_replica_object *object, unsigned channels);
void tr_interpolations_advance(tr_replica *replica, double seconds);
void tr_interpolations_clear(tr_replica *replica);

/* one_shots.c */
void tr_one_shots_read(tr_replica *replica, tr_reader in);

/* For a sound that the host has removed. True if it takes the node over, to let it be heard to its end. */
bool tr_one_shots_adopt(tr_replica *replica, tr_replica_object *object);

/* Gives a silent node its recording. A short one that has come a little late is played from its start. */
void tr_voice_begin(tr_replica *replica, tr_node node, const tr_model *model);
void tr_one_shots_advance(tr_replica *replica);
void tr_one_shots_clear(tr_replica *replica);
