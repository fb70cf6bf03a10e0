/* The links between objects and their parts. Nothing here recurses, so nesting has no limit. */
#include "base/text.h"
#include "scene/component.h"
#include "scene/components/name.h"

#include <string.h>

tr_node tr_node_parent(const tr_world *world, tr_node node)
{
    return tr_handle_at(world, tr_record_of(world, node)->parent);
}
tr_node tr_node_first_child(const tr_world *world, tr_node root)
{
    return tr_handle_at(world, tr_record_of(world, root)->first_child);
}
tr_node tr_node_next_sibling(const tr_world *world, tr_node node)
{
    return tr_handle_at(world, tr_record_of(world, node)->next);
}

tr_node tr_node_next_in_tree(const tr_world *world, tr_node root, tr_node node)
{
    const tr_record *record = tr_record_of(world, node), *top = tr_record_of(world, root);
    if (record->first_child)
        return tr_handle_at(world, record->first_child);
    while (record != top && !record->next)
        record = &world->records.items[record->parent];
    return record == top ? TR_WORLD : tr_handle_at(world, record->next);
}

bool tr_node_contains(const tr_world *world, tr_node root, tr_node node)
{
    /* A subtree that has fewer objects than the steps climbed so far cannot be further up. */
    for (tr_node counted = root; node && counted; counted = tr_node_next_in_tree(world, root, counted)) {
        if (node == root)
            return true;
        node = tr_node_parent(world, node);
    }
    return false;
}

void tr_tree_link(tr_world *world, uint32_t slot, uint32_t parent)
{
    tr_record *records = world->records.items, *record = &records[slot];
    uint32_t first = records[parent].first_child;
    record->parent = parent;
    record->next = 0;
    if (first) {
        record->previous = records[first].previous;
        records[record->previous].next = slot;
        records[first].previous = slot;
    } else {
        record->previous = slot;
        records[parent].first_child = slot;
    }
}

void tr_tree_unlink(tr_world *world, uint32_t slot)
{
    tr_record *records = world->records.items, *record = &records[slot], *parent = &records[record->parent];
    records[record->next ? record->next : parent->first_child].previous = record->previous;
    if (parent->first_child == slot)
        parent->first_child = record->next;
    else
        records[record->previous].next = record->next;
}

bool tr_node_check_place(const tr_world *world, tr_node node, tr_node parent, const char *name, tr_error *err)
{
    if (parent == node)
        return tr_fail(err, TR_CYCLE, "an object cannot be a part of itself: that would be a cycle");
    if (parent != tr_node_parent(world, node) && tr_node_contains(world, node, parent))
        return tr_fail(err, TR_CYCLE, "an object cannot become a part of its own part: that would be a cycle");
    if (!name)
        return true;
    if (!tr_check_name(name, err))
        return false;
    tr_node namesake = tr_find_child(world, parent, name);
    if (namesake && namesake != node)
        return tr_fail(err, TR_NAME, "%s named \"%s\"; names are unique among siblings",
                       parent ? "that parent already has a part" : "there is already a top-level object", name);
    return true;
}

void tr_node_place(tr_world *world, tr_node node, tr_node parent, const char *name)
{
    char *kept_name = name ? tr_copy_text(name) : NULL; /* `name` may be the object's own */
    tr_components_remove(world, node, TR_WITH(TR_NAME_COMPONENT));
    if (parent != tr_node_parent(world, node)) {
        tr_tree_unlink(world, tr_node_slot(node));
        tr_tree_link(world, tr_node_slot(node), tr_node_slot(parent));
        tr_components_remove(world, node, TR_WITH(TR_PACE_COMPONENT));
        tr_set_flag(tr_record_of(world, node), TR_IN_MODEL, false);
        tr_derived_invalidate(world, node);
        world->structure_version++;
    }
    if (kept_name)
        tr_name_add(world, node, kept_name);
    free(kept_name);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_PARENT, TR_PROP_NAME));
}
