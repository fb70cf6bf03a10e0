#include "scene/components/body.h"

#include "scene/property.h"
#include "scene/record.h"

int tr_node_body_look(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->look;
}

void tr_node_set_body_look(tr_world *world, tr_node group, int look)
{
    tr_record *record = tr_record_of(world, group);
    if (record->look == look)
        return;
    TR_REQUIRE(record->kind == TR_GROUP && look >= 0 && look <= TR_LOOK_COUNT);
    record->look = (uint8_t)look;
    if (look) {
        tr_sparse_set_add(&world->rosters[TR_BODY_SET], group);
    } else {
        tr_sparse_set_drop(&world->rosters[TR_BODY_SET], group);
        tr_index_remove(world->derived->index, tr_node_slot(group));
    }
    tr_derived_set_trait(world, group, TR_BODY, look != 0);
    tr_journal_note(world, group, TR_CHANGED(TR_PROP_LOOK));
}

const tr_nodes *tr_world_bodies(const tr_world *world)
{
    return &world->rosters[TR_BODY_SET].nodes;
}

void tr_node_make_costume(tr_world *world, tr_node node)
{
    tr_derived_set_trait(world, node, TR_COSTUME, true);
}

bool tr_node_is_costume(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->flags & TR_COSTUME;
}

void tr_node_veil(tr_world *world, tr_node node, bool veiled)
{
    tr_derived_set_trait(world, node, TR_VEILED, veiled);
}
