/* Where walkers stand: stored, so that they come back there after any break, and never shut in at the spawn. */
#pragma once

#include "server/state.h"

/* Each tick, after the walkers have moved. */
void tr_host_update_places(tr_host *host);

/* Before they leave the stage. */
void tr_peer_save_place(tr_peer *peer);

/* Before the host leaves its stage for that one, which is NULL if it is stopping. */
void tr_host_save_places(tr_host *host, const tr_stage *next);

/* Puts them where they last stood, as soon as they have an avatar. */
void tr_peer_restore_place(tr_peer *peer);

/* Puts them on the spawn. */
void tr_peer_go_home(tr_peer *peer);
