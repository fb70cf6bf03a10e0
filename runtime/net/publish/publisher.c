/* Takes in the journal, and keeps a listing for each object and an entity for each that is watched. */
#include "net/publish/entity.h"
#include "scene/outdoors/earthworks.h"

static void forget(tr_publisher *publisher, tr_listing *listing)
{
    tr_root_forget(publisher, listing->node);
    tr_root_mark(publisher, listing->root);
    while (listing->entity)
        tr_replicated_entity_drop(listing->entity->watchers.items[0]);
    *listing = (tr_listing){0};
}

static tr_listing *find_listing(const tr_publisher *publisher, tr_node node)
{
    tr_listing *listing = node ? tr_sparse_find(&publisher->listings, tr_node_slot(node)) : NULL;
    return listing && listing->node == node ? listing : NULL;
}

tr_listing *tr_listing_of(tr_publisher *publisher, tr_node node)
{
    tr_listing *listing = tr_sparse_make(&publisher->listings, tr_node_slot(node));
    if (listing->node && listing->node != node)
        forget(publisher, listing);
    listing->node = node;
    return listing;
}

uint64_t tr_publisher_id(tr_publisher *publisher, tr_node node)
{
    if (!tr_node_exists(publisher->world, node))
        return 0;
    tr_listing *listing = tr_listing_of(publisher, node);
    if (!listing->id)
        listing->id = ++publisher->last_id;
    return listing->id;
}

tr_entity *tr_entity_find(const tr_publisher *publisher, tr_node node)
{
    const tr_listing *listing = find_listing(publisher, node);
    return listing ? listing->entity : NULL;
}

tr_entity *tr_entity_make(tr_publisher *publisher, tr_node node)
{
    tr_listing *listing = tr_listing_of(publisher, node);
    if (!listing->entity) {
        listing->entity = TR_NEW(tr_entity);
        *listing->entity = (tr_entity){.node = node, .id = tr_publisher_id(publisher, node)};
        tr_replication_begin(publisher, listing->entity);
    }
    return listing->entity;
}

void tr_entity_free(tr_publisher *publisher, tr_entity *entity)
{
    find_listing(publisher, entity->node)->entity = NULL;
    tr_replication_end(publisher, entity);
    tr_description_release(publisher, entity);
    free(entity->watchers.items);
    free(entity);
}

void tr_entity_mark_dirty(const tr_entity *entity, tr_fields fields)
{
    TR_EACH (known, entity->watchers)
        tr_replicated_entity_mark_dirty(*known, fields);
}

/* A parent that is itself new or moved has the right root marked by its own entry in the journal. */
static void note_place(tr_publisher *publisher, tr_node node)
{
    tr_node parent = tr_node_parent(publisher->world, node);
    tr_root_mark(publisher, parent ? tr_listing_of(publisher, parent)->root : node);
}

static void note_change(tr_publisher *publisher, tr_change change)
{
    const tr_listing *listing = tr_listing_of(publisher, change.node);
    tr_root_mark(publisher, listing->root);
    if (tr_masks_overlap(change.what, TR_CHANGED(TR_CREATED_BIT, TR_PROP_PARENT)))
        note_place(publisher, change.node);
    if (publisher->viewers.count &&
        tr_masks_overlap(change.what, TR_CHANGED(TR_CREATED_BIT, TR_PROP_PARENT, TR_PROP_USER)))
        TR_PUSH(publisher->to_review, change.node);
    if (tr_mask_has(change.what, TR_CREATED_BIT) && tr_node_kind(publisher->world, change.node) == TR_SOUND)
        tr_one_shot_sounds_notice(publisher, change.node);
    tr_entity *entity = listing->entity;
    if (!entity)
        return;
    /* At once, since a record must never be written for a tree that viewers are not about to have. */
    if (tr_masks_overlap(change.what, TR_CHANGED(TR_PROP_PARENT, TR_PROP_NAME)))
        tr_entity_mark_dirty(entity, (tr_fields){.extras = TR_EXTRA_BIT(TR_EXTRA_PLACE)});
    entity->changed = tr_mask_union(entity->changed, change.what);
    entity->frames++;
    entity->record_tick = 0;
    tr_replication_wake(publisher, entity);
}

void tr_publisher_absorb(tr_publisher *publisher)
{
    const tr_changes *changes = tr_journal_changes(publisher->world);
    TR_EACH (change, *changes) {
        publisher->may_reveal |= tr_change_may_reveal(change->what);
        if (change->node == TR_WORLD)
            publisher->settings_version += tr_mask_has(change->what, TR_SETTINGS_BIT);
        else if (!tr_mask_has(change->what, TR_DELETED_BIT))
            note_change(publisher, *change);
        else if (find_listing(publisher, change->node))
            forget(publisher, find_listing(publisher, change->node));
    }
    for (size_t i = 0; tr_journal_earthworks(publisher->world)->count && i < publisher->viewers.count; i++)
        tr_earthwork_feed_note(&publisher->viewers.items[i]->earthworks, tr_journal_earthworks(publisher->world));
    tr_journal_clear(publisher->world);
}

void tr_publisher_take_stock(tr_publisher *publisher)
{
    tr_publisher_absorb(publisher);
    tr_roots_measure(publisher);
    tr_reveal_what_shows(publisher);
    tr_interests_review(publisher, &publisher->to_review);
    publisher->to_review.count = 0;
}

void tr_publisher_begin_tick(tr_publisher *publisher, double now)
{
    publisher->tick++;
    publisher->world_seconds = tr_world_time(publisher->world) - publisher->moment.world;
    publisher->moment = (tr_moment){now, tr_world_time(publisher->world)};
    publisher->shared.count = 0;
    tr_asset_registry_expire(&publisher->registry, now);
    tr_publisher_take_stock(publisher);
    tr_replication_advance(publisher);
    tr_one_shot_sounds_begin_tick(publisher);
}

tr_blob *tr_publisher_asset(tr_publisher *publisher, const char *hash)
{
    return tr_asset_registry_find(&publisher->registry, hash);
}

void tr_publisher_watch_assets(tr_publisher *publisher, tr_asset_note *note, void *context)
{
    publisher->registry.note = note;
    publisher->registry.context = context;
}

tr_publisher *tr_publisher_create(tr_publisher_source source)
{
    tr_publisher *publisher = TR_NEW(tr_publisher);
    *publisher = (tr_publisher){.source = source,
                                .world = source.world,
                                .listings = {sizeof(tr_listing)},
                                .roots = {sizeof(tr_root)},
                                .tick = TR_RESTING_TICKS + 1, /* so that tick 0 is long ago */
                                .settings_version = 1,
                                .moment = {0, tr_world_time(source.world)},
                                .index = tr_index_create()};
    tr_descriptions_begin(publisher);
    TR_EACH_PART (root, source.world, TR_WORLD)
        tr_root_mark(publisher, root);
    return publisher;
}

void tr_publisher_destroy(tr_publisher *publisher)
{
    if (!publisher)
        return;
    TR_REQUIRE(publisher->viewers.count == 0);
    tr_one_shot_sounds_free(publisher);
    tr_descriptions_end(publisher);
    tr_asset_registry_free(&publisher->registry);
    tr_index_destroy(publisher->index);
    tr_sparse_free(&publisher->listings);
    tr_sparse_free(&publisher->roots);
    void *arrays[] = {publisher->viewers.items,  publisher->stale.items,   publisher->to_review.items,
                      publisher->active.items,   publisher->shared.items,  publisher->found.items,
                      publisher->nodes.items,    publisher->squares.items, publisher->chosen.items,
                      publisher->concealed.items};
    for (size_t i = 0; i < TR_COUNT(arrays); i++)
        free(arrays[i]);
    free(publisher);
}
