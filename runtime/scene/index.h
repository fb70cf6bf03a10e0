/* A hierarchy of bounding boxes that arranges itself: a loose octree, which splits where it is crowded.
 * A small move only rewrites the item's box, and no order of insertion unbalances it. */
#pragma once

#include "base/memory.h"
#include "base/volume.h"

typedef struct tr_index tr_index;
typedef TR_ARRAY(uint32_t) tr_index_items;

tr_index *tr_index_create(void);
void tr_index_clear(tr_index *index);
void tr_index_destroy(tr_index *index);

/* Adds the item, or moves it. Items are small, dense numbers. A box that is not finite is in every search. */
void tr_index_put(tr_index *index, uint32_t item, tr_box box);

/* For a caller about to put `items` in this order: prefetches what a few items further on will need. */
void tr_index_expect(const tr_index *index, const uint32_t *items, size_t count);

/* Does nothing if it is absent. */
void tr_index_remove(tr_index *index, uint32_t item);

/* Appends every item whose box touches the region, and perhaps some that miss by a hair. */
void tr_index_search(const tr_index *index, const tr_region *region, tr_index_items *found);

/* As tr_index_search, for an axis-aligned box, and quicker. */
void tr_index_search_box(const tr_index *index, tr_box box, tr_index_items *found);

size_t tr_index_cell_count(const tr_index *index);

/* Checks the whole structure, for tests. */
bool tr_index_is_sound(const tr_index *index);
