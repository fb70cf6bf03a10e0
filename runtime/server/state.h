/* What the parts of a host share. */
#pragma once

#include "base/token_bucket.h"
#include "net/publish/publisher.h"
#include "server/building/building.h"
#include "server/delivery.h"
#include "server/host.h"
#include "server/player_movement.h"

enum { TR_LONGEST_CHAT = 2000, TR_PLACES_KEPT = 1024 };

/* What the `world` message says. It is compared as bytes, so zero it first. */
typedef struct {
    uint64_t title_hash, fault_hash, camera;
    tr_vec3 spawn;
    double speed;
    int width, height;
    bool walks, flies, builds, digs, own_view, reads[4];
} tr_world_message;

struct tr_peer {
    tr_host *host;
    tr_peer_link link; /* zeroed once the connection has ended */
    double met_at;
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
    bool has_seen_world, is_news;
    bool is_resuming; /* a reload has left them at `kept_place`, and they have yet to be told */
    tr_vec3 kept_place;
    struct {
        tr_node avatar;
        tr_vec3 position; /* in the last round */
        double yaw, save_due;
        bool is_unsaved, is_to_be_restored, is_at_spawn;
    } place; /* for places.c */
    tr_node announced_avatar;
    tr_world_message world_settings;
    uint64_t question;
    char *question_text;
};

/* What a rehearsing script told or asked. */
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
    } laid;      /* of the stored earthworks, when a stage was last given them */
    char *fault; /* or NULL */
    char fresh_seed[24];
    tr_account local_account;
    tr_token_bucket new_accounts;
    struct tr_lookalikes *lookalikes;      /* NULL when alone */
    TR_ARRAY(tr_user_id) sanctioned;       /* muted or banned */
    struct tr_spawn_search *spawn_search;  /* or NULL */
    tr_token_bucket lines[TR_PLACES_KEPT]; /* by user, so that coming back does not refill it */
    double now, round_due;
    tr_buffer packet;
    struct {
        uint64_t joins, refusals, lines, rounds, messages_in, bytes_in, messages_out, bytes_out, frames;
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

/* host.c */
tr_peer *tr_host_peer(const tr_host *host, tr_user_id id);
tr_user *tr_peer_admit_to(tr_peer *peer, tr_stage *stage);
void tr_peer_enter_stage(tr_peer *peer);
void tr_peer_start_afresh(tr_peer *peer); /* for a new stage, or a new connection */

/* rehearsal.c */
void tr_host_say_held_lines(tr_host *host);
void tr_peer_resume(tr_peer *peer); /* before their first player state on the new stage */

/* admission.c */
void tr_admission_prepare(tr_host *host, bool new_token, bool new_admin_key);
void tr_peer_admit(tr_peer *peer, const tr_json *hello);
const tr_account *tr_host_account(const tr_host *host, tr_user_id id);
const tr_account *tr_host_account_named(const tr_host *host, const char *name);

/* Stores it, and shows the change if they are here. */
void tr_host_save_account(tr_host *host, const tr_account *account);
bool tr_peer_rename(tr_peer *peer, const char *wanted, tr_error *err);

/* inbox.c */
void tr_peer_read_inbox(tr_peer *peer);

/* outbox.c. A message that is passed by value is open, and these close and free it. */
void tr_peer_send(tr_peer *peer, const tr_buffer *message, bool binary);
void tr_peer_deliver(tr_peer *peer, tr_buffer message);
void tr_host_broadcast(tr_host *host, tr_buffer message);
void tr_host_tell(void *context, tr_user *user, const char *text); /* for the stage's messenger */
void tr_peer_notice(tr_peer *peer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tr_peer_turn_away(tr_peer *peer, bool may_retry, const char *format, ...) __attribute__((format(printf, 3, 4)));
tr_buffer tr_chat_message(const char *kind, const tr_account *from, const char *text);
void tr_peer_send_question(tr_peer *peer);
void tr_peer_send_world_settings(tr_peer *peer);
void tr_peer_send_people(tr_peer *peer);
void tr_host_announce_people(tr_host *host);

/* chat.c */
void tr_peer_say(tr_peer *peer, const char *text);

/* The account that the words begin by naming, or NULL after a notice. `rest` is what follows; without it, they are all
 * the name. */
const tr_account *tr_peer_find_named(tr_peer *peer, const char *words, const char **rest);

typedef struct {
    const char *name, *usage;
    const char *role; /* that it needs, or NULL */
    void (*run)(tr_peer *peer, const char *words);
    const char *help;
} tr_chat_command;

/* moderation.c. It ends with a row that has no name. */
extern const tr_chat_command TR_MODERATION_COMMANDS[];

/* homeland.c: the first gives a stage the stored earthworks, and the second stores what its rehearsal made of them. */
void tr_host_lay_earthworks(tr_host *host, tr_stage *stage);
void tr_host_adopt_earthworks(tr_host *host, tr_stage *stage);
void tr_host_keep_earthwork(void *context, uint64_t id, const tr_earthwork *work, tr_user_id user, double asked);
void tr_host_pin_generator(tr_host *host);
