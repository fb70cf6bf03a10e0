/* The state of a host and of its peers, which are its connections. Only server/ sees it. */
#pragma once

#include "base/token_bucket.h"
#include "net/publish/publisher.h"
#include "server/building/building.h"
#include "server/delivery.h"
#include "server/dragging.h"
#include "server/host.h"
#include "server/player_movement.h"

enum { TR_LONGEST_CHAT = 2000, TR_CHAT_BUCKETS = 1024 };

/* Enough of a `world` message to tell when another is due. It is compared as bytes, so zero it first. */
typedef struct {
    uint64_t title_hash, fault_hash, filters_hash, camera;
    tr_vec3 spawn;
    double speed;
    int width, height;
    bool walks, flies, builds, digs, own_view, reads[6];
} tr_world_summary;

struct tr_peer {
    tr_host *host;
    tr_peer_link link; /* zeroed once the connection has ended */
    double connected_at;
    tr_buffer inbox; /* sections: 0 for a text message, 1 for a binary one */
    tr_outbox outbox;
    bool overflowed, dropped;
    tr_token_bucket messages;

    /* Once admitted: */
    const tr_account *account;
    char *secret;
    bool wants_state, away;
    bool roles_are_withheld; /* a browser remembered them by name alone, so it may be anyone */
    tr_user *user;           /* NULL between stages */
    tr_viewer *viewer;
    tr_player_movement *player_movement;
    bool has_seen_world, has_changed;
    bool is_resuming; /* a reload has left them at `kept_place`, and they have yet to be told */
    tr_vec3 kept_place;
    struct {
        tr_node avatar;
        tr_vec3 position; /* at the last tick */
        double yaw, save_due;
        bool is_unsaved, is_to_be_restored, is_at_spawn;
    } place; /* for places.c */
    tr_node announced_avatar;
    tr_peer_drag drag;
    tr_world_summary announced_world;
    uint64_t announced_input; /* see player_input.c */
    uint64_t question;
    char *question_text;
    struct {
        uint64_t unsettled; /* the serial of their latest change, or 0 */
        TR_ARRAY(struct tr_kept_value) kept;
        tr_token_bucket mute_notices;
    } controls; /* for controls.c */
};

/* What a script told or asked during a staged reload. */
typedef struct {
    tr_user_id user;   /* or 0 for everyone */
    uint64_t question; /* or 0 if it is told */
    char *text;
} tr_held_line;

struct tr_host {
    tr_host_options options;
    char *base_url;
    tr_stage *stage;
    tr_publisher *publisher; /* NULL when alone */
    tr_building *building;
    TR_ARRAY(tr_peer *) peers;
    TR_ARRAY(tr_user_id) departed; /* and not yet announced */
    TR_ARRAY(tr_held_line) held;
    struct {
        uint64_t next_id, version;
    } loaded;              /* of the stored earthworks, when a stage was last given them */
    char *fault;           /* or NULL */
    uint64_t filters_hash; /* of the mouse handlers' filters, at the last tick */
    char fresh_seed[24];
    tr_account local_account;
    tr_token_bucket new_accounts;
    struct tr_lookalikes *lookalikes;       /* NULL when alone */
    TR_ARRAY(tr_user_id) sanctioned;        /* muted or banned */
    struct tr_spawn_search *spawn_search;   /* or NULL */
    tr_token_bucket lines[TR_CHAT_BUCKETS]; /* by user, so that coming back does not refill it */
    double now, tick_due;
    tr_buffer packet;
    struct {
        uint64_t joins, refusals, lines, ticks, messages_in, bytes_in, messages_out, bytes_out, frames;
    } totals;
};

/* Those who are admitted and on the stage. */
#define TR_EACH_PRESENT(peer, host)                                                                                  \
    for (tr_peer * peer, **at_ = (host)->peers.items; at_ && at_ < (host)->peers.items + (host)->peers.count; at_++) \
        if ((peer) = *at_, (peer)->user && !(peer)->dropped)

static inline const char *tr_peer_roles(const tr_peer *peer)
{
    return peer->roles_are_withheld ? "" : peer->account->roles;
}

/* NULL unless that user is here. */
static inline tr_peer *tr_host_peer(const tr_host *host, tr_user_id id)
{
    const tr_user *user = host->stage ? tr_stage_user(host->stage, id) : NULL;
    tr_peer *peer = user ? user->attendant : NULL;
    return peer && !peer->dropped ? peer : NULL;
}
