/* The limit on how fast a user may write. */
#pragma once

#include "server/state.h"

/* Takes one line from their token bucket. False if it is empty. */
bool tr_host_allows_line(tr_host *host, tr_user_id user);
