/* Short sounds, which may be over on the host before their recording has come, and are still to be heard. */
#pragma once

#include "net/replica/state.h"

/* Takes the body of a TR_SECTION_ONE_SHOT_SOUND. */
void tr_one_shots_read(tr_replica *replica, tr_reader in);

/* For a sound that the host has removed. True if it takes the node over, to let it be heard to its end. */
bool tr_one_shots_adopt(tr_replica *replica, tr_replica_object *object);

/* Gives a silent node its recording. A short one that has come a little late is played from its start. */
void tr_voice_begin(tr_replica *replica, tr_node node, const tr_model *model);

void tr_one_shots_advance(tr_replica *replica);
void tr_one_shots_clear(tr_replica *replica);
