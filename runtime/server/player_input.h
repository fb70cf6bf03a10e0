/* The `input` message, which tells a visitor what the script wants of them, and the `stick` and `aim` that they send.
 */
#pragma once

#include "server/state.h"

/* Each tick: sends an `input` message, if it would differ from the last. */
void tr_peer_send_wanted_input(tr_peer *peer);

void tr_peer_take_stick(tr_peer *peer, const tr_stick_message *message);
void tr_peer_take_aim(tr_peer *peer, const tr_aim_message *message);
