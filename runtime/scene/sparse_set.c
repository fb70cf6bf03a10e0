#include "scene/sparse_set.h"

bool tr_sparse_set_has(const tr_sparse_set *roster, tr_node node)
{
    const uint32_t *place = roster->nodes.count ? tr_sparse_find(&roster->places, tr_node_slot(node)) : NULL;
    return place && *place < roster->nodes.count && roster->nodes.items[*place] == node;
}

void tr_sparse_set_add(tr_sparse_set *roster, tr_node node)
{
    if (tr_sparse_set_has(roster, node))
        return;
    roster->places.item_size = sizeof(uint32_t);
    *(uint32_t *)tr_sparse_make(&roster->places, tr_node_slot(node)) = (uint32_t)roster->nodes.count;
    TR_PUSH(roster->nodes, node);
}

void tr_sparse_set_drop(tr_sparse_set *roster, tr_node node)
{
    if (!tr_sparse_set_has(roster, node))
        return;
    uint32_t place = *(uint32_t *)tr_sparse_at(&roster->places, tr_node_slot(node));
    tr_node moved = roster->nodes.items[place] = roster->nodes.items[--roster->nodes.count];
    *(uint32_t *)tr_sparse_at(&roster->places, tr_node_slot(moved)) = place;
}

void tr_sparse_set_free(tr_sparse_set *roster)
{
    free(roster->nodes.items);
    tr_sparse_free(&roster->places);
}
