/* A replica's data, for the files of this folder alone.
 *
 * Samples are taken as a packet comes, since interpolation looks ahead. The rest waits in a queue, and takes effect as
 * the moment shown enters the tick that it describes. */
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
    bool is_smoothing; /* the replica's own, to smooth a value that is sent in every tick */
} tr_followed_trajectory;

typedef struct {
    tr_link link; /* by id */
    uint64_t id;
    tr_node node;  /* the world's owner may have deleted it */
    tr_kind kind;  /* on the host: a shape is a group here until its asset comes */
    size_t memory; /* bytes that the host has had it keep */

    /* What is to be bound once its assets have come. */
    tr_cached_asset *asset, *picture;
    tr_extra asset_use;                  /* TR_EXTRA_KIND once the asset is bound */
    const tr_property *picture_property; /* NULL once the picture is bound */
    uint64_t rig_id;
    uint32_t rig_index;
    TR_ARRAY(tr_affine) held_joints;
    TR_ARRAY(double) morph;
    struct tr_shared_rig *rig;
    bool is_awaiting;

    TR_ARRAY(uint64_t) followed_ids; /* a line's: one for each of its following points */

    struct tr_outline_binding *outlines; /* a formula's, or those of axes' titles; or NULL */
    struct tr_plot_assembly *plot;       /* a plot's, once it has been sent any samples */

    TR_ARRAY(tr_followed_trajectory) trajectories;
    TR_ARRAY(tr_clip_layer) layers;
    uint64_t last_layer_played;
    unsigned driven;
    bool is_on_trajectory;

    tr_change_mask last_properties; /* those that its last record set */
    tr_moment last_received;        /* that record's stamp */
    double lag;                     /* with which it was last interpolated */
} tr_replica_object;

typedef struct {
    tr_moment stamp;
    uint8_t *bytes;
    size_t size;
} tr_packet;

/* A short sound that the replica plays out by itself. */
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
    tr_moment stamp; /* of the packet being applied */
    bool has_received_all, has_arrived;
    uint64_t fresh_starts;

    tr_table objects, rigs, interpolations;
    tr_sparse by_slot;
    size_t memory, plot_memory;
    tr_ids awaiting, on_trajectory;
    TR_ARRAY(struct tr_interpolation *) all_interpolations;
    tr_clip_players clips;
    TR_ARRAY(tr_one_shot_playback) one_shots;
    tr_asset_cache assets;
    bool assets_have_come;

    tr_world_settings first_settings, settings_before, settings;
    double settings_received, settings_start; /* they change gradually between these, on the real clock */
    uint64_t camera;
    tr_cached_asset *panorama; /* that `settings` call for, or NULL */
};
