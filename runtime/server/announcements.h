/* What a host tells visitors unasked: the script's lines and questions, the world's settings, and who is here. */
#pragma once

#include "server/state.h"

/* The two functions of a stage's tr_messenger, whose context is the host. */
void tr_host_tell(void *context, tr_user *user, const char *text);
void tr_host_ask(void *context, tr_user *user, uint64_t question, const char *text);

/* Each tick, before the `world` messages: notes whether the mouse handlers are for other objects. */
void tr_host_check_mouse_filters(tr_host *host);

/* Sends a `world` message, if it would differ from the last. */
void tr_peer_send_world_settings(tr_peer *peer);

/* Everyone who is here, for a newcomer. */
void tr_peer_send_people(tr_peer *peer);

/* Each tick: tells everyone who has come, changed or left. */
void tr_host_announce_people(tr_host *host);
