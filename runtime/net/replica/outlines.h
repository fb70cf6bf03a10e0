/* Gives formulas and the titles of axes their outlines, as those assets come. */
#pragma once

#include "net/replica/state.h"

void tr_outlines_read(tr_replica *replica, tr_replica_object *object, tr_reader hashes);

/* False while it still awaits any. */
bool tr_outlines_bind(tr_replica *replica, tr_replica_object *object);

/* Before the object is freed. */
void tr_outlines_release(tr_replica *replica, tr_replica_object *object);
