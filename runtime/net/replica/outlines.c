/* An object's outlines change together, once all have come. It waits for one set before it asks for the latest, or a
 * formula that changed faster than assets are fetched would never change at all. */
#include "net/replica/outlines.h"

#include "scene/plots/formula.h"

#include <string.h>

typedef struct tr_outline_binding {
    tr_cached_asset *shown[TR_OUTLINE_SLOTS], *awaited[TR_OUTLINE_SLOTS];
    uint8_t latest[TR_OUTLINE_SLOTS][TR_HASH_SIZE];
    bool has_slot[TR_OUTLINE_SLOTS]; /* in the latest */
    bool is_awaiting, has_later;
} binding;

static void release_all(tr_replica *replica, tr_cached_asset *assets[TR_OUTLINE_SLOTS])
{
    for (int slot = 0; slot < TR_OUTLINE_SLOTS; slot++) {
        tr_cached_asset_release(&replica->assets, assets[slot]);
        assets[slot] = NULL;
    }
}

static bool show_if_come(tr_replica *replica, tr_node node, binding *b)
{
    tr_outline_set outlines = {0};
    for (int slot = 0; slot < TR_OUTLINE_SLOTS; slot++) {
        const tr_cached_asset *asset = b->awaited[slot];
        if (asset && asset->is_awaited)
            return false;
        outlines.slots[slot] = asset && asset->model ? asset->model->outline : NULL;
    }
    tr_node_set_outlines(replica->world, node, outlines);
    release_all(replica, b->shown);
    memcpy(b->shown, b->awaited, sizeof b->shown);
    memset(b->awaited, 0, sizeof b->awaited);
    return true;
}

bool tr_outlines_bind(tr_replica *replica, tr_replica_object *object)
{
    binding *b = object->outlines;
    if (!b)
        return true;
    if (b->is_awaiting)
        b->is_awaiting = !show_if_come(replica, object->node, b);
    if (!b->is_awaiting && b->has_later) {
        for (int slot = 0; slot < TR_OUTLINE_SLOTS; slot++)
            b->awaited[slot] = tr_asset_cache_take(&replica->assets, b->has_slot[slot] ? b->latest[slot] : NULL);
        b->has_later = false;
        b->is_awaiting = !show_if_come(replica, object->node, b);
    }
    /* Its -blend belongs to the awaited morph, and would play the last one again. */
    if (b->is_awaiting && tr_node_formula(replica->world, object->node))
        tr_node_set_outlines(replica->world, object->node,
                             (tr_outline_set){{tr_node_outlines(replica->world, object->node).slots[0]}});
    return !b->is_awaiting;
}

void tr_outlines_read(tr_replica *replica, tr_replica_object *object, tr_reader hashes)
{
    if (!(tr_node_kind(replica->world, object->node) & (TR_FORMULA | TR_AXES)))
        return;
    if (!object->outlines)
        object->outlines = TR_NEW(binding);
    binding *b = object->outlines;
    for (int slot = 0; slot < TR_OUTLINE_SLOTS; slot++) {
        const uint8_t *hash = tr_get_hash(&hashes);
        b->has_slot[slot] = hash;
        if (hash)
            memcpy(b->latest[slot], hash, TR_HASH_SIZE);
    }
    b->has_later = true;
}

void tr_outlines_release(tr_replica *replica, tr_replica_object *object)
{
    if (!object->outlines)
        return;
    release_all(replica, object->outlines->shown);
    release_all(replica, object->outlines->awaited);
    free(object->outlines);
}
