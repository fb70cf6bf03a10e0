/* A host's side of a drag: bounds what a visitor claims, and tells them how their hold stands. */
#pragma once

#include "net/protocol/messages.h"
#include "server/host.h"

/* Zeroed is no drag. */
typedef struct {
    uint64_t number; /* the visitor's, for it */
    tr_vec3 grabbed;
    double reach;
    bool is_on_screen, is_valid;
    bool is_steered, is_over;
    double heard_at, ended_at;
    uint64_t told; /* a hash of the last `held` message */
} tr_peer_drag;

/* `drawable` is one that they can see, or else TR_WORLD; `point` is on it. */
void tr_peer_grab(tr_peer *peer, const tr_grab_message *message, tr_node drawable, tr_vec3 point);
void tr_peer_drag_to(tr_peer *peer, const tr_drag_message *message);

/* `drawable` and `point` are as for tr_peer_grab. */
void tr_peer_move_pointer(tr_peer *peer, const tr_move_message *message, tr_node drawable, tr_vec3 point);
void tr_peer_turn_wheel(tr_peer *peer, const tr_wheel_message *message);

/* Call it at each of the host's updates, for each peer that is present. */
void tr_peer_follow_drag(tr_peer *peer);
