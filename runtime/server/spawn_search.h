/* Finds out whether visitors' builds and earthworks shut in the spawn, and if so, a place outside them. */
#pragma once

#include "server/building/placement.h"

typedef struct tr_spawn_search tr_spawn_search;

/* The placement and its stage must outlive it, and hold the builds around the spawn. `edits` counts the visitors' edits
 * so far. */
tr_spawn_search *tr_spawn_search_create(const tr_placement *placement, uint64_t edits);
void tr_spawn_search_destroy(tr_spawn_search *search);

/* Does a few milliseconds of the work. True once it has ended. `now` is in seconds. */
bool tr_spawn_search_advance(tr_spawn_search *search, double now);

/* Whether the world may have changed since it began. */
bool tr_spawn_search_is_outdated(const tr_spawn_search *search, uint64_t edits, double now);

/* Once it has ended: whether someone who stands there is shut in with the spawn, and where to put them. */
bool tr_spawn_search_way_out(const tr_spawn_search *search, tr_vec3 feet, tr_vec3 *outside);
