/* The broad phase for moving boxes: a bounding volume hierarchy that is built anew in every frame. Where all the boxes
 * have changed, that is several times cheaper than updating the scene's octree. */
#pragma once

#include "base/memory.h"
#include "base/volume.h"

/* Touching counts. It has no branches, since their outcome would be unpredictable. */
static inline bool tr_aabbs_overlap(tr_box a, tr_box b)
{
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y) &
           (a.min.z <= b.max.z) & (b.min.z <= a.max.z);
}

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(struct tr_broad_phase_proxy) proxies;
    TR_ARRAY(struct tr_broad_phase_node) nodes;
} tr_broad_phase;

void tr_broad_phase_add(tr_broad_phase *tree, uint32_t item, tr_box box);

/* Call it after the last tr_broad_phase_add, and before finding pairs or querying. */
void tr_broad_phase_build(tr_broad_phase *tree);

typedef void tr_broad_phase_callback(void *context, uint32_t one, uint32_t other);

/* Calls back once for each pair of boxes that overlap. */
void tr_broad_phase_find_pairs(const tr_broad_phase *tree, tr_broad_phase_callback *callback, void *context);

/* Calls back for each item that overlaps the box, passing `query_item` as `other`. */
void tr_broad_phase_query(const tr_broad_phase *tree, uint32_t query_item, tr_box box,
                          tr_broad_phase_callback *callback, void *context);

/* Keeps its memory for the next frame. */
void tr_broad_phase_clear(tr_broad_phase *tree);
void tr_broad_phase_free(tr_broad_phase *tree);
