#include "scene/solid.h"

#include "scene/property.h"
#include "scene/record.h"

bool tr_node_solid(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->flags & TR_SOLID;
}

void tr_node_set_solid(tr_world *world, tr_node node, bool solid)
{
    tr_derived_set_trait(world, node, TR_SOLID, solid);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_SOLID));
}

bool tr_world_has_ground(const tr_world *world)
{
    tr_derived_index(world);
    return world->derived->ground_count > 0;
}

uint64_t tr_world_solids_version(const tr_world *world)
{
    tr_derived_index(world);
    return world->derived->solids_version;
}
