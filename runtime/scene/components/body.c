/* The component of groups that have a -look, and the render-only objects that show them. */
#include "scene/components/body.h"

#include "scene/component.h"

static void body_changed(tr_world *world, tr_node node, void *row)
{
    bool is_body = ((tr_body_settings *)row)->look != 0;
    tr_component_set_member(world, node, TR_BODY_COMPONENT, is_body);
    if (!is_body)
        tr_index_remove(world->derived->index, tr_node_slot(node));
    tr_derived_set_trait(world, node, TR_BODY, is_body);
}

const tr_component TR_BODY_DESCRIPTOR = {sizeof(tr_body_settings), .flags = TR_DROPPED_AT_DEFAULT,
                                         .changed = body_changed};

int tr_node_body_look(const tr_world *world, tr_node node)
{
    return (int)((const tr_body_settings *)tr_component_read(world, node, TR_BODY_COMPONENT))->look;
}

void tr_node_set_body_look(tr_world *world, tr_node group, int look)
{
    if (tr_node_body_look(world, group) == look)
        return;
    TR_REQUIRE(tr_node_kind(world, group) == TR_GROUP && look >= 0 && look <= TR_LOOK_COUNT);
    tr_component_set_field(world, group, tr_property_by_id(TR_PROP_LOOK), &(tr_value){.number = look});
    tr_journal_note(world, group, TR_CHANGED(TR_PROP_LOOK));
}

const tr_nodes *tr_world_bodies(const tr_world *world)
{
    return tr_component_members(world, TR_BODY_COMPONENT);
}

void tr_node_make_render_only(tr_world *world, tr_node node)
{
    tr_derived_set_trait(world, node, TR_RENDER_ONLY, true);
}

bool tr_node_is_render_only(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->flags & TR_RENDER_ONLY;
}

void tr_node_hide_locally(tr_world *world, tr_node node, bool hidden)
{
    tr_derived_set_trait(world, node, TR_HIDDEN_LOCALLY, hidden);
}
