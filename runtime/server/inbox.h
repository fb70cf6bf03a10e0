/* Each peer's messages wait in an inbox, and are handled between frames. */
#pragma once

#include "server/state.h"

/* Handles all that has come, and turns the peer away if it was too much or made no sense. */
void tr_peer_read_inbox(tr_peer *peer);
