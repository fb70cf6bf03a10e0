#include "scene/outdoors/trees.h"

#include "scene/components/material.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

/* A trunk is solid from this far below its foot, for slopes. */
static const double ROOT_DEPTH = 1;
/* In heights of the tree. */
static const double TRUNK_TOP = 0.8, CROWN_BASE = 0.3, CROWN_RADIUS = 0.09;
/* A vast body meets only the trunks this near its middle. */
static const double MOST_REACH = 50;
/* A ray looks for trees in stretches of this length. */
static const double STRETCH = 12;

typedef struct {
    tr_vec3 base;
    double radius, height;
} post;

bool tr_node_pond(const tr_world *world, tr_node node, tr_pond *pond)
{
    const tr_water *water = tr_node_water(world, node);
    if (!water || water->radius == 0 || !tr_node_shown(world, node))
        return false;
    tr_vec3 middle = tr_node_world_position(world, node);
    *pond = (tr_pond){middle.x, middle.z, water->radius, middle.y};
    return true;
}

tr_woods tr_node_woods(const tr_world *world, tr_node forest)
{
    tr_vec3 position = tr_node_world_position(world, forest);
    return (tr_woods){*tr_node_forest(world, forest), position.x, position.z};
}

tr_woods tr_node_woods_in(const tr_world *world, tr_node forest, tr_tract area)
{
    tr_woods woods = tr_node_woods(world, forest);
    TR_EACH (node, *tr_world_scenery(world)) {
        tr_pond pond;
        if (woods.pond_count < TR_MOST_PONDS && tr_node_pond(world, *node, &pond) &&
            hypot(pond.x - tr_clamp(pond.x, area.min_x, area.max_x),
                  pond.z - tr_clamp(pond.z, area.min_z, area.max_z)) <= pond.radius)
            woods.ponds[woods.pond_count++] = pond;
    }
    return woods;
}

/* In place of those found before. */
static void find_around(const tr_world *world, tr_node forest, tr_vec3 centre, tr_vec3 half, tr_trees *found)
{
    found->count = 0;
    if (!tr_node_forest(world, forest) || !tr_node_shown(world, forest))
        return;
    tr_tract area = {centre.x - half.x, centre.z - half.z, centre.x + half.x, centre.z + half.z};
    tr_woods woods = tr_node_woods_in(world, forest, area);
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
        find_around(world, *scenery, (tr_vec3){x, 0, z}, tr_scale(TR_ONES, distance), &trees);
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

static post trunk_of(const tr_tree *tree)
{
    return (post){tr_add_scaled(tree->foot, TR_AXIS_Y, -ROOT_DEPTH), tree->radius,
                  ROOT_DEPTH + TRUNK_TOP * tree->height};
}

static post crown_of(const tr_tree *tree)
{
    return (post){tr_add_scaled(tree->foot, TR_AXIS_Y, CROWN_BASE * tree->height), CROWN_RADIUS * tree->height,
                  (TRUNK_TOP - CROWN_BASE) * tree->height};
}

static void add_triangle(tr_corners *corners, tr_vec3 a, tr_vec3 b, tr_vec3 c)
{
    TR_PUSH(*corners, a);
    TR_PUSH(*corners, b);
    TR_PUSH(*corners, c);
}

/* With a pointed top, on which nothing can rest. */
static void add_prism(tr_corners *corners, post p)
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

void tr_trunk_triangles(const tr_world *world, tr_node forest, tr_box box, tr_vec3 origin, tr_corners *corners)
{
    tr_vec3 half = tr_add(tr_box_half(box), tr_scale(TR_ONES, TR_WIDEST_TRUNK));
    tr_trees trees = {0};
    find_around(world, forest, tr_box_centre(box), (tr_vec3){tr_min(half.x, MOST_REACH), 0, tr_min(half.z, MOST_REACH)},
                &trees);
    TR_EACH (tree, trees) {
        post trunk = trunk_of(tree);
        if (trunk.base.y > box.max.y || tree->foot.y + tree->height < box.min.y)
            continue;
        trunk.base = tr_sub(trunk.base, origin);
        add_prism(corners, trunk);
    }
    free(trees.items);
}

/* A ray that starts inside leaves freely. */
static void pick_post(post p, tr_node forest, const tr_ray *ray, tr_hit *hit)
{
    tr_vec3 from = tr_sub(ray->start, p.base), way = ray->direction;
    double level = way.x * way.x + way.z * way.z, towards = -(from.x * way.x + from.z * way.z);
    double outside = from.x * from.x + from.z * from.z - p.radius * p.radius;
    double square = towards * towards - level * outside;
    if (square < 0 || (level == 0 && outside > 0))
        return;
    double side_in = level > 0 ? (towards - sqrt(square)) / level : -INFINITY;
    double side_out = level > 0 ? (towards + sqrt(square)) / level : INFINITY;
    double bottom = -from.y / way.y, top = (p.height - from.y) / way.y;
    double entry = tr_max(side_in, tr_min(bottom, top));
    if (!(entry >= 0 && entry <= tr_min(side_out, tr_max(bottom, top)) && entry <= hit->distance))
        return;
    tr_vec3 at = tr_add_scaled(from, way, entry);
    hit->node = forest;
    hit->distance = entry;
    hit->point = tr_add(p.base, at);
    hit->normal =
        entry == side_in ? (tr_vec3){at.x / p.radius, 0, at.z / p.radius} : (tr_vec3){0, way.y < 0 ? 1 : -1, 0};
}

void tr_pick_trees(const tr_world *world, tr_node forest, const tr_ray *ray, tr_hit *hit)
{
    double margin = ray->solid_only ? TR_WIDEST_TRUNK : CROWN_RADIUS * TR_TALLEST_TREE;
    tr_vec3 half = tr_add_scaled(tr_scale(TR_ONES, margin), tr_abs(ray->direction), STRETCH / 2);
    tr_trees trees = {0};
    for (int i = 0; i * STRETCH < tr_min(hit->distance, TR_TREE_RAY_REACH); i++) {
        find_around(world, forest, tr_add_scaled(ray->start, ray->direction, (i + 0.5) * STRETCH), half, &trees);
        TR_EACH (tree, trees) {
            pick_post(trunk_of(tree), forest, ray, hit);
            if (!ray->solid_only)
                pick_post(crown_of(tree), forest, ray, hit);
        }
    }
    free(trees.items);
}
