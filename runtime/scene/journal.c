/* Keeps one entry for each changed object. The object's record holds the entry's index, plus one. */
#include "scene/journal.h"

#include "scene/record.h"

const tr_changes *tr_journal_changes(const tr_world *world)
{
    return &world->journal;
}

static void drop_entry(tr_world *world, uint32_t place)
{
    tr_change last = world->journal.items[--world->journal.count];
    world->journal.items[place - 1] = last;
    if (!tr_mask_has(last.what, TR_DELETED_BIT))
        tr_record_of(world, last.node)->change = place;
}

void tr_journal_note(tr_world *world, tr_node node, tr_change_mask what)
{
    tr_record *record = &world->records.items[tr_node_slot(node)];
    if (!record->change) {
        TR_PUSH(world->journal, (tr_change){node});
        record->change = (uint32_t)world->journal.count;
    }
    tr_change *change = &world->journal.items[record->change - 1];
    if (!tr_mask_has(what, TR_DELETED_BIT))
        change->what = tr_mask_union(change->what, what);
    else if (tr_mask_has(change->what, TR_CREATED_BIT))
        drop_entry(world, record->change);
    else
        change->what = TR_DELETED;
}

void tr_journal_set_last_reader(tr_world *world, void (*read)(void *context), void *context)
{
    world->last_reader.read = read;
    world->last_reader.context = context;
}

void tr_journal_clear(tr_world *world)
{
    if (world->last_reader.read)
        world->last_reader.read(world->last_reader.context);
    TR_EACH (change, world->journal)
        world->records.items[tr_node_slot(change->node)].change = 0;
    world->journal.count = world->changed_earthworks.count = 0;
    tr_blend_next_frame(world);
}
