/* A world's earthworks. They change only through these functions, so that the journal hears of it. */
#pragma once

#include "land/earthworks.h"
#include "scene/world.h"

const tr_earthworks *tr_world_earthworks(const tr_world *world);

/* Makes `work` the one of that id, or with NULL removes it. Either way the id is then used up. */
void tr_world_set_earthwork(tr_world *world, uint64_t id, const tr_earthwork *work);

/* For a replica, which trusts nobody: it skips one that is far past the limits. One with no radius has gone. */
void tr_world_copy_earthwork(tr_world *world, tr_earthwork work);

/* All that are stored, or all that are not. */
void tr_world_remove_earthworks(tr_world *world, bool stored);

/* Borrowed: those that have come or gone since the journal was last cleared, in that order. */
const tr_earthwork_ids *tr_journal_earthworks(const tr_world *world);

/* The height there, under all stored earthworks or on them. */
double tr_world_height_to_flatten(const tr_world *world, double x, double z, bool stored);
