/* Triangles and ray casts for the terrain, trees and water. A trunk is a prism to bodies, and a cylinder to rays. */
#include "collision/landforms.h"

#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/trees.h"
#include "scene/outdoors/waters.h"
#include "scene/transform.h"

enum { RAY_STEPS = 48, RAY_BISECTIONS = 30 };

/* Rays pass through trees further off than this. */
static const double TREE_RAY_REACH = 500;
/* A trunk is solid from this far below its foot, for slopes. */
static const double ROOT_DEPTH = 1;
/* In heights of the tree. */
static const double TRUNK_TOP = 0.8, CROWN_BASE = 0.3, CROWN_RADIUS = 0.09;
/* A vast body meets only the trunks this near its middle. */
static const double MOST_REACH = 50;
/* A ray gathers trees one segment of this length at a time. */
static const double RAY_SEGMENT = 12;

typedef struct {
    tr_vec3 base;
    double radius, height;
} cylinder;

static cylinder trunk_of(const tr_tree *tree)
{
    return (cylinder){tr_add_scaled(tree->foot, TR_AXIS_Y, -ROOT_DEPTH), tree->radius,
                      ROOT_DEPTH + TRUNK_TOP * tree->height};
}

static cylinder crown_of(const tr_tree *tree)
{
    return (cylinder){tr_add_scaled(tree->foot, TR_AXIS_Y, CROWN_BASE * tree->height), CROWN_RADIUS * tree->height,
                      (TRUNK_TOP - CROWN_BASE) * tree->height};
}

static void add_triangle(tr_corners *corners, tr_vec3 a, tr_vec3 b, tr_vec3 c)
{
    TR_PUSH(*corners, a);
    TR_PUSH(*corners, b);
    TR_PUSH(*corners, c);
}

/* With a pointed top, on which nothing can rest. */
static void add_prism(tr_corners *corners, cylinder p)
{
    static const tr_vec3 round[] = {{1, 0, 0},  {0.7071, 0, -0.7071}, {0, 0, -1}, {-0.7071, 0, -0.7071},
                                    {-1, 0, 0}, {-0.7071, 0, 0.7071}, {0, 0, 1},  {0.7071, 0, 0.7071}};
    tr_vec3 up = {0, p.height, 0}, tip = tr_add_scaled(tr_add(p.base, up), TR_AXIS_Y, 4 * p.radius);
    for (size_t i = 0; i < TR_COUNT(round); i++) {
        tr_vec3 a = tr_add_scaled(p.base, round[i], p.radius);
        tr_vec3 b = tr_add_scaled(p.base, round[(i + 1) % TR_COUNT(round)], p.radius);
        add_triangle(corners, a, b, tr_add(b, up));
        add_triangle(corners, a, tr_add(b, up), tr_add(a, up));
        add_triangle(corners, tr_add(a, up), tr_add(b, up), tip);
    }
}

static void trunk_triangles(const tr_world *world, tr_node forest, tr_box box, tr_vec3 origin, tr_corners *corners)
{
    tr_vec3 half = tr_add(tr_box_half(box), tr_scale(TR_ONES, TR_WIDEST_TRUNK));
    tr_trees trees = {0};
    tr_find_trees_around(world, forest, tr_box_centre(box),
                         (tr_vec3){tr_min(half.x, MOST_REACH), 0, tr_min(half.z, MOST_REACH)}, &trees);
    TR_EACH (tree, trees) {
        cylinder trunk = trunk_of(tree);
        if (trunk.base.y > box.max.y || tree->foot.y + tree->height < box.min.y)
            continue;
        trunk.base = tr_sub(trunk.base, origin);
        add_prism(corners, trunk);
    }
    free(trees.items);
}

/* Ray against an upright, capped cylinder (Ericson 5.3.7). A ray that starts inside misses. */
static void pick_cylinder(cylinder p, tr_node forest, const tr_ray *ray, tr_hit *hit)
{
    tr_vec3 from = tr_sub(ray->start, p.base), direction = ray->direction;
    double level = direction.x * direction.x + direction.z * direction.z,
           towards = -(from.x * direction.x + from.z * direction.z);
    double outside = from.x * from.x + from.z * from.z - p.radius * p.radius;
    double discriminant = towards * towards - level * outside;
    if (discriminant < 0 || (level == 0 && outside > 0))
        return;
    double side_in = level > 0 ? (towards - sqrt(discriminant)) / level : -INFINITY;
    double side_out = level > 0 ? (towards + sqrt(discriminant)) / level : INFINITY;
    double bottom = -from.y / direction.y, top = (p.height - from.y) / direction.y;
    double entry = tr_max(side_in, tr_min(bottom, top));
    if (!(entry >= 0 && entry <= tr_min(side_out, tr_max(bottom, top)) && entry <= hit->distance))
        return;
    tr_vec3 at = tr_add_scaled(from, direction, entry);
    hit->node = forest;
    hit->distance = entry;
    hit->point = tr_add(p.base, at);
    hit->normal =
        entry == side_in ? (tr_vec3){at.x / p.radius, 0, at.z / p.radius} : (tr_vec3){0, direction.y < 0 ? 1 : -1, 0};
}

static void pick_trees(const tr_world *world, tr_node forest, const tr_ray *ray, tr_hit *hit)
{
    double margin = ray->solid_only ? TR_WIDEST_TRUNK : CROWN_RADIUS * TR_TALLEST_TREE;
    tr_vec3 half = tr_add_scaled(tr_scale(TR_ONES, margin), tr_abs(ray->direction), RAY_SEGMENT / 2);
    tr_trees trees = {0};
    for (int i = 0; i * RAY_SEGMENT < tr_min(hit->distance, TREE_RAY_REACH); i++) {
        tr_find_trees_around(world, forest, tr_add_scaled(ray->start, ray->direction, (i + 0.5) * RAY_SEGMENT), half,
                             &trees);
        TR_EACH (tree, trees) {
            pick_cylinder(trunk_of(tree), forest, ray, hit);
            if (!ray->solid_only)
                pick_cylinder(crown_of(tree), forest, ray, hit);
        }
    }
    free(trees.items);
}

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
        trunk_triangles(world, scenery, box, origin, corners);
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
        pick_trees(world, scenery, ray, hit);
}

/* Fills in the hit as if it were that far along the ray. */
static bool is_above(const tr_world *world, const tr_ray *ray, double distance, tr_hit *hit)
{
    hit->distance = distance;
    hit->point = tr_add_scaled(ray->start, ray->direction, distance);
    return hit->point.y > tr_water_surface_at(world, hit->node, hit->point.x, hit->point.z, &hit->normal);
}

/* Marches the ray through the layer that the waves stay within, then bisects the first crossing. */
static bool cross_surface(const tr_world *world, const tr_ray *ray, double reach, tr_hit *hit)
{
    double rise = tr_node_world_position(world, hit->node).y - ray->start.y;
    double swell = 1.4 * tr_node_water(world, hit->node)->waves + 1e-6;
    double climb = copysign(tr_max(fabs(ray->direction.y), 1e-3 * swell), ray->direction.y);
    climb = fabs(rise) > swell ? ray->direction.y : climb;
    double first = (rise - swell) / climb, last = (rise + swell) / climb;
    double near = tr_max(tr_min(first, last), 0), end = tr_min(tr_max(first, last), reach);
    if (!(near < end))
        return false;
    bool from_above = is_above(world, ray, near, hit);
    double step = (end - near) / RAY_STEPS;
    for (int steps = 1; is_above(world, ray, near + step, hit) == from_above; steps++) {
        if (steps == RAY_STEPS)
            return false;
        near += step;
    }
    for (int i = 0; i < RAY_BISECTIONS; i++) {
        step /= 2;
        near += is_above(world, ray, near + step, hit) == from_above ? step : 0;
    }
    hit->normal = from_above ? hit->normal : tr_sub(TR_ZERO, hit->normal);
    return true;
}

tr_hit tr_pick_water(const tr_world *world, const tr_ray *ray, tr_hit nearest)
{
    if (ray->solid_only)
        return nearest;
    TR_EACH (node, *tr_world_scenery(world)) {
        tr_hit hit = {*node};
        if (tr_node_is_shown_water(world, *node) && tr_node_is_for(world, *node, ray->user) &&
            !(ray->ignored && tr_node_contains(world, ray->ignored, *node)) &&
            cross_surface(world, ray, nearest.distance, &hit) &&
            tr_water_covers(world, *node, hit.point.x, hit.point.z))
            nearest = hit;
    }
    return nearest;
}
