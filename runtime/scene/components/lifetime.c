#include "scene/components/lifetime.h"

#include "scene/property.h"
#include "scene/record.h"

double tr_node_end_time(const tr_world *world, tr_node node)
{
    return tr_sparse_set_has(&world->rosters[TR_MORTAL_SET], node) ? *(double *)tr_side_row(world, TR_END_TIMES, node)
                                                                   : INFINITY;
}

void tr_node_set_end_time(tr_world *world, tr_node node, double time)
{
    if (isinf(time)) {
        tr_sparse_set_drop(&world->rosters[TR_MORTAL_SET], node);
    } else {
        tr_sparse_set_add(&world->rosters[TR_MORTAL_SET], node);
        *(double *)tr_side_make(world, TR_END_TIMES, node) = time;
    }
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_LIFETIME));
}

void tr_world_delete_ended(tr_world *world)
{
    tr_nodes ended = {0};
    TR_EACH (node, world->rosters[TR_MORTAL_SET].nodes)
        if (*(double *)tr_side_row(world, TR_END_TIMES, *node) <= world->time + TR_INSTANT)
            TR_PUSH(ended, *node);
    TR_EACH (node, ended)
        if (tr_node_exists(world, *node))
            tr_node_delete(world, *node);
    free(ended.items);
}

bool tr_world_awaits_an_end(const tr_world *world)
{
    TR_EACH (node, world->rosters[TR_MORTAL_SET].nodes)
        if (tr_node_kind(world, *node) != TR_SOUND)
            return true;
    return false;
}
