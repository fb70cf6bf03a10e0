/* The component that holds an object's -label. */
#include "scene/components/label.h"

#include "scene/component.h"

static void list_if_shown(tr_world *world, tr_node node, void *row)
{
    tr_component_set_member(world, node, TR_LABEL_COMPONENT,
                            ((tr_label *)row)->text.size && !(tr_record_of(world, node)->flags & TR_LABEL_WITHHELD));
}

const tr_component TR_LABEL_DESCRIPTOR = {sizeof(tr_label), .flags = TR_DROPPED_AT_DEFAULT, .changed = list_if_shown};

tr_text tr_node_label(const tr_world *world, tr_node node)
{
    return ((const tr_label *)tr_component_read(world, node, TR_LABEL_COMPONENT))->text;
}

void tr_node_withhold_label(tr_world *world, tr_node node, bool withheld)
{
    tr_set_flag(tr_record_of(world, node), TR_LABEL_WITHHELD, withheld);
    if (tr_component_find(world, node, TR_LABEL_COMPONENT))
        tr_component_changed(world, node, TR_LABEL_COMPONENT);
}

void tr_node_set_label(tr_world *world, tr_node node, tr_text label)
{
    if (!label.size && !tr_node_label(world, node).size)
        return;
    tr_component_set_field(world, node, tr_property_by_id(TR_PROP_LABEL), &(tr_value){.text = label});
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_LABEL));
}

const tr_nodes *tr_world_labelled(const tr_world *world)
{
    return tr_component_members(world, TR_LABEL_COMPONENT);
}
