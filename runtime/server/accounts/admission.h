/* Letting a peer in. */
#pragma once

#include "server/state.h"

/* Answers with `welcome`, or turns them away. */
void tr_peer_admit(tr_peer *peer, const tr_hello_message *hello);

/* Puts an admitted peer on the host's stage. */
void tr_peer_enter_stage(tr_peer *peer);

/* Makes a user for an admitted peer on any stage, such as that of a staged reload. The peer does not change. */
tr_user *tr_peer_admit_to(tr_peer *peer, tr_stage *stage);

/* Starts their walking and their copy of the world from nothing, for a new stage or a new connection. */
void tr_peer_reset_streams(tr_peer *peer);
