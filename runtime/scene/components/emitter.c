#include "scene/components/emitter.h"

#include "scene/record.h"

const char *const TR_PRESET_NAMES[] = {"none", "explosion", "sparks", "confetti", "fire", "smoke", "fountain", NULL};

tr_emitter tr_node_emitter(const tr_world *world, tr_node node)
{
    if (!tr_sparse_set_has(&world->rosters[TR_EMITTER_SET], node))
        return (tr_emitter){.amount = 1};
    return *(const tr_emitter *)tr_side_row(world, TR_EMITTERS, node);
}

void tr_node_set_emitter(tr_world *world, tr_node node, const tr_emitter *emitter)
{
    if (!emitter->preset && emitter->amount == 1 && emitter->pattern == 0 && emitter->since == 0) {
        tr_sparse_set_drop(&world->rosters[TR_EMITTER_SET], node);
        return;
    }
    tr_sparse_set_add(&world->rosters[TR_EMITTER_SET], node);
    *(tr_emitter *)tr_side_make(world, TR_EMITTERS, node) = *emitter;
}

double tr_preset_seconds(tr_preset preset)
{
    return preset == TR_EXPLOSION ? 2 : preset == TR_SPARKS ? 1 : preset == TR_CONFETTI ? 4 : INFINITY;
}

const tr_nodes *tr_world_emitters(const tr_world *world)
{
    return &world->rosters[TR_EMITTER_SET].nodes;
}

bool tr_particles_are_moving(const tr_world *world)
{
    TR_EACH (node, *tr_world_emitters(world)) {
        tr_emitter emitter = tr_node_emitter(world, *node);
        if (emitter.preset && world->time >= emitter.since && tr_node_shown(world, *node) &&
            world->time_before < emitter.since + tr_preset_seconds((tr_preset)emitter.preset))
            return true;
    }
    return false;
}
