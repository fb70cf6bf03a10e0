/* Keeps a stage's land and the store's alike: its stored earthworks, and its terrain's generator. */
#pragma once

#include "server/state.h"

/* Gives a stage the stored earthworks. */
void tr_host_load_earthworks(tr_host *host, tr_stage *stage);

/* After a staged reload: stores what the new top level did to the earthworks that its stage was given. */
void tr_host_adopt_earthworks(tr_host *host, tr_stage *stage);

/* For a stage's tr_stage_store, whose context is the host. */
void tr_host_keep_earthwork(void *context, uint64_t id, const tr_earthwork *work, tr_user_id user, double asked);

/* Stores which generator makes the terrain, so that a later version of Troupe makes the same land. */
void tr_host_pin_generator(tr_host *host);
