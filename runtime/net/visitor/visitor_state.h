/* A visitor's state, which only net/visitor/ sees. */
#pragma once

#include "base/token_bucket.h"
#include "net/replica/replica.h"
#include "net/visitor/dragging.h"
#include "net/visitor/prediction.h"
#include "net/visitor/requests.h"

enum { TR_NEWS_KEPT = 1024, TR_OUTCOMES_KEPT = 64 };

struct tr_visitor {
    tr_visitor_link link;
    char *token, *admin_key, *secrets, *name, *device;
    tr_visit visit;
    tr_replica *replica; /* NULL for one who is alone */
    tr_prediction *prediction;
    uint64_t earlier_teleports; /* on connections before this one */
    tr_walk_input steering;
    tr_aim aim; /* zeroed for a bot */
    struct {
        tr_stick sticks[TR_STICK_COUNT];
        tr_aim aim;
        bool is_stick_known[TR_STICK_COUNT], is_aim_known; /* the host still has it */
        double sticks_due[TR_STICK_COUNT], aim_due;
    } sent;
    tr_requests requests;
    struct {
        TR_ARRAY(struct tr_pending_change) all; /* oldest first */
        tr_token_bucket rate;
        uint64_t last_serial;
        double now;
    } changes; /* of controls */
    tr_visitor_drag_state drag;
    bool away, resumes;
    bool has_state; /* some has come on this connection */
    bool has_begun_frame;
    bool own_view;
    uint64_t moves;  /* to another world, for one who is alone */
    uint64_t camera; /* or 0 for the shared one */
    uint64_t question;
    char *unconfirmed_lines; /* of chat that the host has yet to send back, with newlines between; or NULL */

    tr_news news[TR_NEWS_KEPT]; /* a ring */
    uint64_t news_added, news_taken;
    tr_news news_in_hand;
    tr_news outcomes[TR_OUTCOMES_KEPT]; /* by their numbers */
};

/* Of the object or, if the host does not know that, of its nearest parent that it does. 0 if there is none. */
uint64_t tr_visitor_id_near(const tr_visitor *v, tr_node node);

static inline bool tr_visitor_is_admitted(const tr_visitor *v)
{
    return v->visit.presence == TR_ARRIVING || v->visit.presence == TR_PRESENT;
}

/* The next player state will count as a teleport, unless they are to go on looking the way that they do. */
static inline void tr_visitor_await_player_state(tr_visitor *v, bool keeps_view)
{
    v->earlier_teleports = v->visit.teleports - (keeps_view && v->visit.teleports);
    tr_prediction_destroy(v->prediction);
    v->prediction = tr_prediction_create();
}
