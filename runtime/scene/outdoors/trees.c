/* Finds the trees of a world's forests, leaving out those that would stand in ponds. */
#include "scene/outdoors/trees.h"

#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

bool tr_node_pond(const tr_world *world, tr_node node, tr_pond *pond)
{
    const tr_water *water = tr_node_water(world, node);
    if (!water || water->radius == 0 || !tr_node_shown(world, node))
        return false;
    tr_vec3 middle = tr_node_world_position(world, node);
    *pond = (tr_pond){middle.x, middle.z, water->radius, middle.y};
    return true;
}

tr_placed_forest tr_node_woods(const tr_world *world, tr_node forest)
{
    tr_vec3 position = tr_node_world_position(world, forest);
    return (tr_placed_forest){*tr_node_forest(world, forest), position.x, position.z};
}

tr_placed_forest tr_node_woods_in(const tr_world *world, tr_node forest, tr_map_rect area)
{
    tr_placed_forest woods = tr_node_woods(world, forest);
    TR_EACH (node, *tr_world_scenery(world)) {
        tr_pond pond;
        if (woods.pond_count < TR_MOST_PONDS && tr_node_pond(world, *node, &pond) &&
            hypot(pond.x - tr_clamp(pond.x, area.min_x, area.max_x),
                  pond.z - tr_clamp(pond.z, area.min_z, area.max_z)) <= pond.radius)
            woods.ponds[woods.pond_count++] = pond;
    }
    return woods;
}

void tr_find_trees_around(const tr_world *world, tr_node forest, tr_vec3 centre, tr_vec3 half, tr_trees *found)
{
    found->count = 0;
    if (!tr_node_forest(world, forest) || !tr_node_shown(world, forest))
        return;
    tr_map_rect area = {centre.x - half.x, centre.z - half.z, centre.x + half.x, centre.z + half.z};
    tr_placed_forest woods = tr_node_woods_in(world, forest, area);
    tr_land land = tr_world_land(world);
    tr_forest_find(&woods, &land, area, found);
}

static int nearest_first(const void *first, const void *second)
{
    const tr_near_tree *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->forest > b->forest) - (a->forest < b->forest);
}

tr_near_trees tr_find_trees_near(const tr_world *world, double x, double z, double distance)
{
    tr_near_trees near = {0};
    tr_trees trees = {0};
    TR_EACH (scenery, *tr_world_scenery(world)) {
        tr_find_trees_around(world, *scenery, (tr_vec3){x, 0, z}, tr_scale(TR_ONES, distance), &trees);
        TR_EACH (tree, trees) {
            double away = tr_distance(tree->foot, (tr_vec3){x, tree->foot.y, z});
            if (away <= distance)
                TR_PUSH(near, (tr_near_tree){*tree, *scenery, away});
        }
    }
    free(trees.items);
    if (near.count)
        qsort(near.items, near.count, sizeof *near.items, nearest_first);
    return near;
}
