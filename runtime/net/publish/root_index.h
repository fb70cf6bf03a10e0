/* A spatial index of roots (top-level objects), each by the box around its whole tree. The world's own index will not
 * do for interest management, because it holds only what is shown and has a shape. */
#pragma once

#include "base/sparse.h"
#include "scene/index.h"
#include "scene/journal.h"

#include <float.h>

typedef struct {
    tr_box box;   /* padded, once it has moved */
    uint32_t due; /* the tick before which it is not worth measuring again */
    bool is_stale, is_indexed, is_always_wanted;
} tr_root;

typedef struct {
    const tr_world *world;
    tr_sparse members; /* for each object, by slot: the root that it had when that was last measured */
    tr_sparse roots;   /* by slot */
    tr_nodes stale;    /* the roots to measure */
    tr_index *index;
    tr_index_items found;
} tr_root_index;

/* A box by its centre and half its size, from which distances are quicker to find. */
typedef struct {
    tr_vec3 centre, half;
} tr_root_extent;

void tr_root_index_init(tr_root_index *index, const tr_world *world);
void tr_root_index_free(tr_root_index *index);

/* Takes an object's entry in the journal, and marks the roots that it affects as stale. */
void tr_root_index_note(tr_root_index *index, const tr_change *change);

/* Measures the stale roots. Those whose indexed boxes change are appended to `moved`, unless that is NULL. */
void tr_root_index_update(tr_root_index *index, uint64_t tick, tr_nodes *moved);

/* The slots of the roots whose boxes meet this one. Borrowed until the next search. */
const tr_index_items *tr_root_index_search(tr_root_index *index, tr_box box);
tr_node tr_root_at(const tr_root_index *index, uint32_t slot);

/* Endless for a root that every viewer needs, such as a sun. */
static inline tr_root_extent tr_root_bounds(const tr_root_index *index, uint32_t slot)
{
    const tr_root *row = tr_sparse_at(&index->roots, slot);
    return row->is_always_wanted ? (tr_root_extent){TR_ZERO, {DBL_MAX, DBL_MAX, DBL_MAX}}
                                 : (tr_root_extent){tr_box_centre(row->box), tr_box_half(row->box)};
}
