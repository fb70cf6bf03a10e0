/* A sparse set: a dense array of handles, and the place of each in it by slot. */
#include "scene/sparse_set.h"

bool tr_sparse_set_has(const tr_sparse_set *set, tr_node node)
{
    const uint32_t *place = set->nodes.count ? tr_sparse_find(&set->places, tr_node_slot(node)) : NULL;
    return place && *place < set->nodes.count && set->nodes.items[*place] == node;
}

void tr_sparse_set_add(tr_sparse_set *set, tr_node node)
{
    if (tr_sparse_set_has(set, node))
        return;
    set->places.item_size = sizeof(uint32_t);
    *(uint32_t *)tr_sparse_make(&set->places, tr_node_slot(node)) = (uint32_t)set->nodes.count;
    TR_PUSH(set->nodes, node);
}

void tr_sparse_set_drop(tr_sparse_set *set, tr_node node)
{
    if (!tr_sparse_set_has(set, node))
        return;
    uint32_t place = *(uint32_t *)tr_sparse_at(&set->places, tr_node_slot(node));
    tr_node moved = set->nodes.items[place] = set->nodes.items[--set->nodes.count];
    *(uint32_t *)tr_sparse_at(&set->places, tr_node_slot(moved)) = place;
}

void tr_sparse_set_free(tr_sparse_set *set)
{
    free(set->nodes.items);
    tr_sparse_free(&set->places);
}
