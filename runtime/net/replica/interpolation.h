/* Snapshot interpolation of the objects whose poses come as samples. */
#pragma once

#include "net/replica/state.h"

/* `gap` is the real time since the packet before. */
void tr_interpolation_add(tr_replica *replica, const tr_sample *sample, bool is_avatar, tr_moment stamp, double gap);

/* The packet being applied has set these channels exactly, so they come to rest there. */
void tr_interpolation_settle(tr_replica *replica, const tr_replica_object *object, unsigned channels);

/* The packet being applied has given these channels to a trajectory or a clip. */
void tr_interpolation_cancel(tr_replica *replica, uint64_t id, unsigned channels);

/* After a record that gave the object a new parent, and set those channels. Its samples so far are in the old parent's
 * frame, so it does not go on from them. */
void tr_interpolation_restart(tr_replica *replica, const tr_replica_object *object, unsigned channels);

void tr_interpolations_advance(tr_replica *replica, double seconds);
void tr_interpolations_clear(tr_replica *replica);
