/* Chat lines from visitors. */
#pragma once

#include "server/state.h"

/* Passes a line on to everyone and to the script, or carries it out if it starts with a slash. */
void tr_peer_say(tr_peer *peer, const char *text);
