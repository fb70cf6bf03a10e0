/* The lives of entities and of replicated entities, and the queues that dirty ones wait in. */
#include "net/publish/entity.h"

typedef struct {
    tr_node node;
    uint64_t id;
    tr_entity *entity;
} object_row;

typedef struct tr_rig_id {
    tr_link link; /* by the rig's address */
    uint64_t id;
    size_t uses;
} rig_id;

tr_change_mask tr_properties_flagged(unsigned flags)
{
    tr_change_mask mask = {0};
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
        if (tr_property_by_id(id)->replication & flags)
            mask = tr_mask_union(mask, TR_CHANGED(id));
    return mask;
}

void tr_entity_table_init(tr_entity_table *table, tr_publisher_source source)
{
    /* Ticks start late enough that tick 0, which stands for "never", is long ago. */
    *table = (tr_entity_table){.source = source,
                               .tick = {TR_RESTING_TICKS + 1, {0, tr_world_time(source.world)}},
                               .unsent = tr_mask_union(tr_properties_flagged(TR_HOST_ONLY | TR_SENT_AS_EXTRA),
                                                       TR_CHANGED(TR_SAMPLES_BIT, TR_OUTLINES_BIT)),
                               .rows = {sizeof(object_row)}};
}

void tr_entity_table_free(tr_entity_table *table)
{
    tr_asset_registry_free(&table->assets);
    tr_sparse_free(&table->rows);
    tr_table_free(&table->rig_ids);
    free(table->active.items);
    free(table->tick.encoded.items);
    free(table->tick.blocks.items);
}

static object_row *find_row(const tr_entity_table *table, tr_node node)
{
    object_row *row = node ? tr_sparse_find(&table->rows, tr_node_slot(node)) : NULL;
    return row && row->node == node ? row : NULL;
}

uint64_t tr_entity_id(tr_entity_table *table, tr_node node)
{
    if (!tr_node_exists(table->source.world, node))
        return 0;
    object_row *row = tr_sparse_make(&table->rows, tr_node_slot(node));
    if (row->node != node) {
        /* The slot's last object may have been deleted since the journal was read. */
        tr_entity_forget(table, row->node);
        *row = (object_row){node, ++table->last_id};
    }
    return row->id;
}

tr_entity *tr_entity_find(const tr_entity_table *table, tr_node node)
{
    const object_row *row = find_row(table, node);
    return row ? row->entity : NULL;
}

tr_entity *tr_entity_create(tr_entity_table *table, tr_node node)
{
    tr_entity *entity = TR_NEW(tr_entity);
    *entity = (tr_entity){.node = node, .id = tr_entity_id(table, node)};
    find_row(table, node)->entity = entity;
    return entity;
}

static void free_entity(tr_entity_table *table, tr_entity *entity)
{
    find_row(table, entity->node)->entity = NULL;
    tr_entity_deactivate(table, entity);
    tr_trajectories_free(&entity->trajectories);
    tr_registered_asset_release(&table->assets, entity->asset);
    tr_registered_asset_release(&table->assets, entity->picture);
    for (int slot = 0; slot < TR_OUTLINE_SLOTS; slot++)
        tr_registered_asset_release(&table->assets, entity->outlines[slot]);
    if (entity->rig && --entity->rig->uses == 0) {
        tr_table_remove(&table->rig_ids, &entity->rig->link);
        free(entity->rig);
    }
    free(entity->watchers.items);
    free(entity);
}

void tr_entity_activate(tr_entity_table *table, tr_entity *entity)
{
    if (entity->active_place)
        return;
    TR_PUSH(table->active, entity);
    entity->active_place = table->active.count;
}

void tr_entity_deactivate(tr_entity_table *table, tr_entity *entity)
{
    if (!entity->active_place)
        return;
    tr_entity *last = table->active.items[--table->active.count];
    table->active.items[(last->active_place = entity->active_place) - 1] = last;
    entity->active_place = 0;
}

void tr_entity_mark_dirty(const tr_entity *entity, tr_fields fields)
{
    TR_EACH (replicated, entity->watchers)
        tr_replicated_entity_mark_dirty(*replicated, fields);
}

uint64_t tr_entity_rig_id(tr_entity_table *table, tr_entity *entity, const tr_rig *rig)
{
    if (entity->rig)
        return entity->rig->id;
    uint64_t hash = tr_hash_number((uintptr_t)rig);
    entity->rig = tr_table_find(&table->rig_ids, hash);
    if (!entity->rig) {
        entity->rig = TR_NEW(rig_id);
        entity->rig->id = ++table->last_rig_id;
        tr_table_add(&table->rig_ids, &entity->rig->link, hash);
    }
    entity->rig->uses++;
    return entity->rig->id;
}

static void begin_queue(tr_queue_link *head)
{
    head->next = head->previous = head;
}

void tr_queue_leave(tr_queue_link *link)
{
    if (!link->next)
        return;
    link->next->previous = link->previous;
    link->previous->next = link->next;
    *link = (tr_queue_link){0};
}

void tr_queue_join(tr_queue_link *link, tr_queue_link *head)
{
    tr_queue_leave(link);
    *link = (tr_queue_link){head, head->previous};
    head->previous->next = link;
    head->previous = link;
}

void tr_scope_init(tr_scope *scope, tr_entity_table *table)
{
    *scope = (tr_scope){
        .table = table, .slots = {sizeof(uint64_t)}, .avatars = {TR_SECTION_AVATARS}, .others = {TR_SECTION_SAMPLES}};
    begin_queue(&scope->arrivals);
    begin_queue(&scope->changes);
    begin_queue(&scope->repeats);
    begin_queue(&scope->plots);
}

void tr_scope_free(tr_scope *scope)
{
    for (size_t i = 0; i < scope->by_id.bucket_count; i++)
        for (tr_link *link = scope->by_id.buckets[i], *next; link; link = next) {
            next = link->next;
            tr_replicated_entity_drop((tr_replicated_entity *)link);
        }
    tr_table_free(&scope->by_id);
    tr_sparse_free(&scope->slots);
    tr_sampler_free(&scope->avatars);
    tr_sampler_free(&scope->others);
    free(scope->gone.items);
}

static void toggle_slot(tr_scope *scope, uint32_t slot)
{
    *(uint64_t *)tr_sparse_make(&scope->slots, slot / 64) ^= (uint64_t)1 << slot % 64;
}

void tr_scope_add(tr_scope *scope, tr_entity *entity)
{
    tr_replicated_entity *replicated = TR_NEW(tr_replicated_entity);
    *replicated = (tr_replicated_entity){.scope = scope,
                                         .entity = entity,
                                         .dirty = {TR_ALL_PROPERTIES, TR_EXTRA_BIT(TR_EXTRA_COUNT) - 1},
                                         .watcher_place = (uint32_t)entity->watchers.count};
    TR_PUSH(entity->watchers, replicated);
    tr_table_add(&scope->by_id, &replicated->link, tr_hash_number(entity->id));
    toggle_slot(scope, tr_node_slot(entity->node));
    tr_queue_join(&replicated->queue, &scope->arrivals);
}

tr_replicated_entity *tr_scope_find(const tr_scope *scope, tr_node node)
{
    const tr_entity *entity = tr_entity_find(scope->table, node);
    return entity ? tr_table_find(&scope->by_id, tr_hash_number(entity->id)) : NULL;
}

void tr_replicated_entity_mark_dirty(tr_replicated_entity *replicated, tr_fields fields)
{
    tr_scope *scope = replicated->scope;
    if (replicated->entity->node == scope->avatar)
        fields.properties = tr_mask_without(fields.properties, TR_PREDICTED_PROPERTIES);
    if (!replicated->sent_in || tr_fields_are_empty(fields))
        return;
    bool newly_placed = fields.extras & ~replicated->dirty.extras & TR_EXTRA_BIT(TR_EXTRA_PLACE);
    replicated->dirty.properties = tr_mask_union(replicated->dirty.properties, fields.properties);
    replicated->dirty.extras |= fields.extras;
    bool repeats =
        scope->table->tick.number - replicated->sent_in < TR_RESTING_TICKS && !replicated->entity->sample.is_urgent;
    if (newly_placed || !replicated->queue.next)
        tr_queue_join(&replicated->queue, repeats && !newly_placed ? &scope->repeats : &scope->changes);
}

void tr_replicated_entity_mark_sent(tr_replicated_entity *replicated)
{
    replicated->dirty = (tr_fields){0};
    replicated->sent_in = replicated->scope->table->tick.number;
    tr_queue_leave(&replicated->queue);
    tr_replicated_entity_update_sampling(replicated);
}

static tr_sampler *sampler_of(const tr_replicated_entity *replicated)
{
    return replicated->is_sampled_as_avatar ? &replicated->scope->avatars : &replicated->scope->others;
}

static void stop_sampling(tr_replicated_entity *replicated)
{
    if (replicated->sampled_place)
        tr_sampler_remove(sampler_of(replicated), &replicated->sampled_place);
}

void tr_replicated_entity_update_sampling(tr_replicated_entity *replicated)
{
    const tr_entity *entity = replicated->entity;
    if (!entity->sampled || !replicated->sent_in || entity->node == replicated->scope->avatar) {
        stop_sampling(replicated);
    } else if (!replicated->sampled_place) {
        replicated->is_sampled_as_avatar = entity->is_avatar;
        /* Objects that start to move together get different phases, or their samples would all fall in the same ticks.
         * The first sample is due at once, unless a record has given the pose in this tick. */
        float phase = (float)(tr_hash_number(entity->id) % 1024) / 1024;
        bool is_due = replicated->sent_in != replicated->scope->table->tick.number;
        tr_sampler_add(sampler_of(replicated), &entity->sample, &replicated->sampled_place, phase + (float)is_due);
    }
}

static void free_transfer(tr_plot_transfer *transfer)
{
    if (!transfer)
        return;
    tr_queue_leave(&transfer->queue);
    tr_samples_release(transfer->start);
    tr_samples_release(transfer->samples);
    free(transfer);
}

static void leave_scope(tr_replicated_entity *replicated)
{
    tr_scope *scope = replicated->scope;
    tr_entity *entity = replicated->entity;
    if (replicated->sent_in)
        TR_PUSH(scope->gone, entity->id);
    tr_queue_leave(&replicated->queue);
    stop_sampling(replicated);
    free_transfer(replicated->plot);
    tr_table_remove(&scope->by_id, &replicated->link);
    toggle_slot(scope, tr_node_slot(entity->node));
    tr_replicated_entity *last = entity->watchers.items[--entity->watchers.count];
    entity->watchers.items[last->watcher_place = replicated->watcher_place] = last;
    free(replicated);
}

void tr_replicated_entity_drop(tr_replicated_entity *replicated)
{
    tr_entity_table *table = replicated->scope->table;
    tr_entity *entity = replicated->entity;
    leave_scope(replicated);
    if (!entity->watchers.count)
        free_entity(table, entity);
}

void tr_entity_forget(tr_entity_table *table, tr_node node)
{
    object_row *row = find_row(table, node);
    if (!row)
        return;
    if (row->entity) {
        for (size_t i = row->entity->watchers.count; i-- > 0;)
            leave_scope(row->entity->watchers.items[i]);
        free_entity(table, row->entity);
    }
    *row = (object_row){0};
}
