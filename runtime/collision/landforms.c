#include "collision/landforms.h"

#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/trees.h"

static void ground_triangles(const tr_world *world, tr_box box, tr_vec3 origin, tr_corners *corners)
{
    tr_land land = tr_world_land(world);
    tr_land_triangles(&land, box, origin, corners);
}

void tr_landform_triangles(const tr_world *world, tr_node scenery, tr_box box, tr_vec3 origin, tr_corners *corners)
{
    if (scenery == tr_world_terrain(world))
        ground_triangles(world, box, origin, corners);
    else if (tr_node_forest(world, scenery))
        tr_trunk_triangles(world, scenery, box, origin, corners);
}

static void pick_ground(const tr_world *world, tr_node terrain, const tr_ray *ray, tr_hit *hit)
{
    tr_land land = tr_world_land(world);
    if (!tr_land_collide(&land, ray->start, ray->direction, &hit->distance, &hit->normal))
        return;
    hit->node = terrain;
    hit->point = tr_add_scaled(ray->start, ray->direction, hit->distance);
}

void tr_landform_pick(const tr_world *world, tr_node scenery, const tr_ray *ray, tr_hit *hit)
{
    if (scenery == tr_world_terrain(world))
        pick_ground(world, scenery, ray, hit);
    else if (tr_node_forest(world, scenery))
        tr_pick_trees(world, scenery, ray, hit);
}
