/* The -solid trait, and searches of the index of solids. */
#include "scene/components/solid.h"

#include "scene/outdoors/outdoors.h"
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

bool tr_drawable_is_solid(const tr_world *world, tr_node drawable)
{
    tr_derived_index(world);
    return tr_record_of(world, drawable)->flags & TR_AMONG_SOLIDS;
}

void tr_find_solids(const tr_world *world, tr_box box, tr_user_id user, tr_nodes *found)
{
    tr_derived_index(world);
    tr_index_items *slots = &world->derived->found;
    slots->count = 0;
    tr_index_search_box(world->derived->solids, box, slots);
    TR_EACH (slot, *slots)
        if (tr_node_is_for(world, tr_handle_at(world, *slot), user))
            TR_PUSH(*found, tr_handle_at(world, *slot));
}

bool tr_world_has_ground(const tr_world *world)
{
    tr_derived_index(world);
    return world->derived->ground_count > 0 || tr_world_terrain(world);
}

uint64_t tr_world_solids_version(const tr_world *world)
{
    tr_derived_index(world);
    return world->derived->solids_version + tr_world_landforms_version(world);
}
