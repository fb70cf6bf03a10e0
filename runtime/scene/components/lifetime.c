/* The component that holds the time at which an object deletes itself. */
#include "scene/components/lifetime.h"

#include "scene/component.h"

const tr_component TR_LIFETIME_DESCRIPTOR = {sizeof(double), &(const double){INFINITY}, TR_LISTED};

double tr_node_end_time(const tr_world *world, tr_node node)
{
    return *(const double *)tr_component_read(world, node, TR_LIFETIME_COMPONENT);
}

void tr_node_set_end_time(tr_world *world, tr_node node, double time)
{
    if (isinf(time))
        tr_components_remove(world, node, TR_WITH(TR_LIFETIME_COMPONENT));
    else
        *(double *)tr_component_edit(world, node, TR_LIFETIME_COMPONENT) = time;
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_LIFETIME));
}

void tr_world_delete_ended(tr_world *world)
{
    tr_nodes ended = {0};
    TR_EACH (node, *tr_component_members(world, TR_LIFETIME_COMPONENT))
        if (*(double *)tr_component_row(world, *node, TR_LIFETIME_COMPONENT) <= world->time + TR_INSTANT)
            TR_PUSH(ended, *node);
    TR_EACH (node, ended)
        if (tr_node_exists(world, *node))
            tr_node_delete(world, *node);
    free(ended.items);
}

bool tr_world_awaits_an_end(const tr_world *world)
{
    TR_EACH (node, *tr_component_members(world, TR_LIFETIME_COMPONENT))
        if (tr_node_kind(world, *node) != TR_SOUND)
            return true;
    return false;
}
