/* A host's own texts in the data file: about the world, or with a user's id about that user. */
#pragma once

#include "server/state.h"

/* Borrowed until it changes; empty if there is none. User 0 is the world. */
const char *tr_host_setting(const tr_host *host, const char *name, tr_user_id user);
void tr_host_set_setting(tr_host *host, const char *name, tr_user_id user, const char *text);
