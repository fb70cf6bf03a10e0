/* A visitor's copy of a world: it applies the host's state, and moves smoothly between packets. */
#pragma once

#include "net/protocol/state.h"
#include "scene/world.h"

typedef struct tr_replica tr_replica;

/* `want_asset` is called once for each asset that it needs, which is given later and never within that call. */
tr_replica *tr_replica_create(void (*want_asset)(void *context, const char *hash), void *context);
void tr_replica_destroy(tr_replica *replica);

/* The same one for as long as the replica lives, through every fresh start. Its owner may add objects of its own,
 * also as parts of the host's, and must expect them to be deleted at any time. */
tr_world *tr_replica_world(const tr_replica *replica);

/* One binary message, of which it takes the state sections. `now` is in real seconds. Trusts nothing. */
bool tr_replica_receive(tr_replica *replica, const void *bytes, size_t size, double now, tr_error *err);

typedef enum { TR_NOT_NEEDED, TR_LATELY_NEEDED, TR_NEEDED_NOW } tr_asset_need;

/* How much it still needs an asset that it has asked for. */
tr_asset_need tr_replica_asset_need(const tr_replica *replica, const char *hash);

/* Cooked bytes, which it validates; or NULL if they could not be had, and then the object shows without them. */
void tr_replica_give_asset(tr_replica *replica, const char *hash, const void *bytes, size_t size);

/* Sets the world's clock, and poses everything for this moment. It leaves the journal for its owner to clear, and
 * tr_world_end_frame for its owner to call. */
void tr_replica_advance(tr_replica *replica, double now);

/* In place of tr_replica_advance, for messages from a file: shows exactly this moment of the host's, which is not
 * before the last one shown since a fresh start, and whose tick has been received. */
void tr_replica_show(tr_replica *replica, tr_moment moment);

/* Whether all that was around the viewer at the last fresh start has come, with its assets. */
bool tr_replica_has_arrived(const tr_replica *replica);

/* Each gives 0 for what the other end does not know. */
tr_node tr_replica_node(const tr_replica *replica, uint64_t id);
uint64_t tr_replica_id(const tr_replica *replica, tr_node node);

uint64_t tr_replica_fresh_starts(const tr_replica *replica);

/* The host's clock in the latest packet, and whether the world has taken in all packets up to one of that stamp. */
double tr_replica_latest_stamp(const tr_replica *replica);
bool tr_replica_has_applied(const tr_replica *replica, double stamp);
