/* The replica's copies of the host's objects, by id and by node. */
#pragma once

#include "net/replica/state.h"

/* Each gives NULL for an object whose node has been deleted. */
tr_replica_object *tr_replica_object_find(const tr_replica *replica, uint64_t id);
tr_replica_object *tr_replica_object_at(const tr_replica *replica, tr_node node);

/* For an id that is not in use. `fields` are those of its first record. NULL past the limit. */
tr_replica_object *tr_replica_object_create(tr_replica *replica, uint64_t id, uint64_t kind, tr_reader fields);

/* Gives it the parent and name in a TR_EXTRA_PLACE field. */
void tr_replica_object_place(tr_replica *replica, tr_replica_object *object, tr_reader place);

/* Once its assets and animations have been released. Its node is left in the world. */
void tr_replica_object_free(tr_replica *replica, tr_replica_object *object);
