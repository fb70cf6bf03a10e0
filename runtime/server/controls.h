/* A host's side of controls: it takes visitors' values, carries them over a reload, and says when they are settled. */
#pragma once

#include "server/state.h"

void tr_peer_take_control(tr_peer *peer, const tr_control_message *message);

/* After the tick's state: sends `settled`, once the script has had all that the visitor has sent. */
void tr_peer_settle_controls(tr_peer *peer);

/* Before a stage is replaced: keeps the visitor's values that are still in its queue. */
void tr_peer_keep_controls(tr_peer *peer);

/* Once the next stage has started, and so has made its controls: gives it those values. */
void tr_peer_resume_controls(tr_peer *peer);

void tr_peer_free_controls(tr_peer *peer);
