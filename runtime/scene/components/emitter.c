/* The component of groups that give off particles. */
#include "scene/components/emitter.h"

#include "scene/component.h"

const char *const TR_PRESET_NAMES[] = {"none", "explosion", "sparks", "confetti", "fire", "smoke", "fountain", NULL};

const tr_component TR_EMITTER_DESCRIPTOR = {sizeof(tr_emitter), .flags = TR_LISTED | TR_DROPPED_AT_DEFAULT};

tr_emitter tr_node_emitter(const tr_world *world, tr_node node)
{
    return *(const tr_emitter *)tr_component_read(world, node, TR_EMITTER_COMPONENT);
}

void tr_node_set_emitter(tr_world *world, tr_node node, const tr_emitter *emitter)
{
    *(tr_emitter *)tr_component_edit(world, node, TR_EMITTER_COMPONENT) = *emitter;
    tr_component_changed(world, node, TR_EMITTER_COMPONENT);
}

double tr_preset_seconds(tr_preset preset)
{
    return preset == TR_EXPLOSION ? 2 : preset == TR_SPARKS ? 1 : preset == TR_CONFETTI ? 4 : INFINITY;
}

const tr_nodes *tr_world_emitters(const tr_world *world)
{
    return tr_component_members(world, TR_EMITTER_COMPONENT);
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
