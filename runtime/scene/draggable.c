#include "scene/draggable.h"

#include "scene/component.h"
#include "scene/components/ownership.h"
#include "scene/components/sign.h"
#include "scene/outdoors/grounding.h"
#include "scene/transform.h"

const tr_component TR_DRAGGABLE_DESCRIPTOR = {sizeof(int), .flags = TR_LISTED | TR_DROPPED_AT_DEFAULT};

tr_drag_plane tr_node_drag_plane(const tr_world *world, tr_node node)
{
    return *(const int *)tr_component_read(world, node, TR_DRAGGABLE_COMPONENT);
}

const tr_nodes *tr_world_draggables(const tr_world *world)
{
    return tr_component_members(world, TR_DRAGGABLE_COMPONENT);
}

tr_node tr_draggable_around(const tr_world *world, tr_node node)
{
    if (!node || tr_node_owned_root(world, node))
        return TR_WORLD;
    /* What is on the screen does not move with a parent in the world. */
    bool is_on_screen = tr_node_is_on_screen(world, node);
    for (; node && tr_node_is_on_screen(world, node) == is_on_screen; node = tr_node_parent(world, node))
        if (tr_node_drag_plane(world, node))
            return node;
    return TR_WORLD;
}

tr_vec3 tr_dragged_position(const tr_world *world, tr_node node)
{
    return tr_node_is_on_screen(world, node) ? tr_node_pose(world, node)->position
                                             : tr_node_world_position(world, node);
}

void tr_set_dragged_position(tr_world *world, tr_node node, tr_vec3 position)
{
    tr_vec3 local = position;
    if (tr_same(position, tr_dragged_position(world, node)) ||
        !(tr_node_is_on_screen(world, node) || tr_node_localize_point(world, node, position, &local)) ||
        !tr_finite(local) || tr_largest(tr_abs(local)) > TR_MAX_DISTANCE)
        return;
    tr_node_set_position(world, node, local);
    tr_node_apply_grounding(world, node);
}
