/* The host's own part in a staged reload; host.h has the calls that begin and end one. */
#pragma once

#include "server/state.h"

/* Once the new stage is attached: sends what its script told and asked meanwhile. */
void tr_host_say_held_lines(tr_host *host);

/* Before their first player state on the new stage: sends `resumed` if they still stand where they stood. */
void tr_peer_resume(tr_peer *peer);
