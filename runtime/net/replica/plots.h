/* Puts plots' samples together from the blocks in which they come. */
#pragma once

#include "net/replica/state.h"

void tr_plots_read(tr_replica *replica, tr_reader section);

/* Before the object is freed. */
void tr_plots_release(tr_replica *replica, tr_replica_object *object);
