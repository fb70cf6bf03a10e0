/* Keeps inherited data and the spatial index in step with the objects, at a cost that follows the change. */
#include "scene/components/line.h"
#include "scene/query.h"
#include "scene/record.h"

static bool may_be_drawable(const tr_record *record)
{
    return record->mesh || (record->components & (TR_WITH(TR_BODY_COMPONENT) | TR_WITH(TR_SIGN_COMPONENT)));
}

void tr_derived_queue(tr_world *world, uint32_t slot)
{
    tr_record *record = &world->records.items[slot];
    if (may_be_drawable(record) && !(record->flags & TR_QUEUED)) {
        TR_PUSH(world->derived->queue, slot);
        record->flags |= TR_QUEUED;
    }
}

static void mark(tr_world *world, uint32_t slot)
{
    tr_derived_queue(world, slot);
    world->records.items[slot].flags |= TR_STALE;
    if (tr_record_has(&world->records.items[slot], TR_RIG_COMPONENT))
        tr_rig_queue_skins(world, slot);
    if (tr_record_has(&world->records.items[slot], TR_LINE_COMPONENT))
        tr_line_invalidate(world, tr_handle_at(world, slot));
}

void tr_derived_invalidate(tr_world *world, tr_node node)
{
    const tr_record *records = world->records.items;
    uint32_t top = tr_node_slot(node);
    for (uint32_t slot = top;;) {
        bool children_are_stale = records[slot].flags & TR_STALE;
        mark(world, slot);
        if (!children_are_stale && records[slot].first_child) {
            slot = records[slot].first_child;
            continue;
        }
        while (slot != top && !records[slot].next)
            slot = records[slot].parent;
        if (slot == top)
            return;
        slot = records[slot].next;
    }
}

static void inherit(const tr_world *world, uint32_t slot)
{
    tr_derived *derived = world->derived;
    const tr_record *record = &world->records.items[slot], *parent = &world->records.items[record->parent];
    tr_inheritance from = parent->parent ? *(tr_inheritance *)tr_sparse_at(&derived->inheritance, record->parent)
                                         : (tr_inheritance){tr_affine_from_pose(&parent->pose), parent->material,
                                                            !(parent->flags & TR_HIDDEN), parent->flags & TR_TRAITS};
    if ((record->flags & TR_IN_MODEL) && tr_record_has(parent, TR_MODELLING_COMPONENT)) {
        tr_affine modelling = tr_node_geometry_transform(world, tr_handle_at(world, record->parent));
        from.transform = tr_affine_mul(&from.transform, &modelling);
    }
    tr_inheritance *own = tr_sparse_make(&derived->inheritance, slot);
    tr_affine local = tr_affine_from_pose(&record->pose);
    /* A headlamp does not take the colour of its car. */
    tr_material *material =
        tr_material_merge(tr_record_kind(record) == TR_LIGHT ? NULL : from.material, record->material);
    tr_material_release(own->material);
    *own = (tr_inheritance){tr_affine_mul(&from.transform, &local), material,
                            from.shown && !(record->flags & TR_HIDDEN), from.traits | (record->flags & TR_TRAITS)};
    world->records.items[slot].flags |= TR_HAS_INHERITANCE;
}

static void refresh(const tr_world *world, uint32_t slot)
{
    tr_derived *derived = world->derived;
    tr_record *records = world->records.items;
    for (; records[slot].flags & TR_STALE; slot = records[slot].parent)
        TR_PUSH(derived->ancestry, slot);
    while (derived->ancestry.count) {
        slot = derived->ancestry.items[--derived->ancestry.count];
        if (records[slot].parent)
            inherit(world, slot);
        tr_set_flag(&records[slot], TR_STALE, false);
    }
}

const tr_inheritance *tr_derived_inheritance(const tr_world *world, tr_node part)
{
    if (tr_record_of(world, part)->flags & TR_STALE)
        refresh(world, tr_node_slot(part));
    return tr_sparse_at(&world->derived->inheritance, tr_node_slot(part));
}

uint32_t tr_derived_traits(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->parent ? tr_derived_inheritance(world, node)->traits : record->flags & TR_TRAITS;
}

void tr_derived_set_trait(tr_world *world, tr_node node, uint32_t trait, bool on)
{
    tr_record *record = tr_record_of(world, node);
    if (on == ((record->flags & trait) != 0))
        return;
    tr_set_flag(record, trait, on);
    tr_derived_invalidate(world, node);
}

/* `box` is NULL for what is not solid. */
static void index_solid(const tr_world *world, uint32_t slot, const tr_box *box, bool is_ground)
{
    tr_derived *derived = world->derived;
    tr_record *record = &world->records.items[slot];
    if (box)
        tr_index_put(derived->solids, slot, *box);
    else if (record->flags & TR_AMONG_SOLIDS)
        tr_index_remove(derived->solids, slot);
    else
        return;
    derived->ground_count -= (record->flags & TR_GROUND) != 0;
    derived->ground_count += is_ground;
    derived->solids_version++;
    tr_set_flag(record, TR_AMONG_SOLIDS, box != NULL);
    tr_set_flag(record, TR_GROUND, is_ground);
}

static void index_drawable(const tr_world *world, tr_node node)
{
    uint32_t slot = tr_node_slot(node), traits = tr_derived_traits(world, node);
    if (!tr_node_shown(world, node) || !tr_is_drawable(world, node) || (traits & TR_HIDDEN_LOCALLY)) {
        tr_index_remove(world->derived->index, slot);
        index_solid(world, slot, NULL, false);
        return;
    }
    tr_box box = tr_drawable_aabb(world, node);
    tr_index_put(world->derived->index, slot, box);
    const tr_mesh *mesh = world->records.items[slot].mesh;
    bool solid = (traits & (TR_SOLID | TR_BODY)) == TR_SOLID && mesh && mesh->geometry->topology == TR_TRIANGLES;
    index_solid(world, slot, solid ? &box : NULL, solid && !(traits & TR_OWNED));
}

void tr_derived_forget(tr_world *world, tr_node node)
{
    if (world->contacts)
        world->contact_hooks->node_deleted(world, node);
    index_solid(world, tr_node_slot(node), NULL, false);
    tr_index_remove(world->derived->index, tr_node_slot(node));
    if (tr_record_of(world, node)->flags & TR_HAS_INHERITANCE) {
        tr_inheritance *inheritance = tr_sparse_at(&world->derived->inheritance, tr_node_slot(node));
        tr_material_release(inheritance->material);
        inheritance->material = NULL;
    }
}

const tr_index *tr_derived_index(const tr_world *world)
{
    tr_derived *derived = world->derived;
    TR_EACH (slot, derived->queue) {
        tr_index_expect(derived->index, slot, derived->queue.count - (size_t)(slot - derived->queue.items));
        tr_record *record = &world->records.items[*slot];
        tr_node node = tr_handle_at(world, *slot);
        tr_set_flag(record, TR_QUEUED, false);
        if (!may_be_drawable(record))
            continue;
        if (tr_record_has(record, TR_RIG_COMPONENT))
            tr_rig_note_indexed(world, node);
        /* A stale shape is always queued, so a shape that leaves the queue must not stay stale. */
        if (record->parent)
            refresh(world, *slot);
        tr_set_flag(record, TR_STALE, false);
        index_drawable(world, node);
        if (world->contacts)
            world->contact_hooks->drawable_changed(world, node);
    }
    derived->queue.count = 0;
    return derived->index;
}
