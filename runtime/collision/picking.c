/* Ray casts against drawables. The spatial index gives the candidates, and each mesh's triangle tree the nearest
 * triangle. */
#include "collision/picking.h"

#include "collision/landforms.h"
#include "collision/transparency.h"
#include "scene/components/body.h"
#include "scene/components/sign.h"
#include "scene/components/solid.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"
#include "scene/query.h"
#include "scene/transform.h"

/* A skin or morph with more vertices is picked by its box. */
static const tr_search_effort EFFORT = {.triangles = SIZE_MAX, .posed_vertices = 200000};

/* So that no ray slips between two triangles, or between a triangle and its box. */
static const double TOLERANCE = 1e-9;

/* A ray from the origin. The search's score is the distance along it. */
typedef struct {
    tr_triangle_search search;
    tr_vec3 direction, normal;
    const tr_axes *eye;
    const tr_world *world;
    tr_node drawable; /* that is being searched */
} ray_search;

static void clip_to_slab(double step, double low, double high, double *enter, double *leave)
{
    double slack = TOLERANCE * (fabs(low) + fabs(high));
    low -= slack;
    high += slack;
    if (step == 0) {
        *leave = low <= 0 && high >= 0 ? *leave : -INFINITY;
        return;
    }
    *enter = tr_max(*enter, (step > 0 ? low : high) / step);
    *leave = tr_min(*leave, (step > 0 ? high : low) / step);
}

static double distance_to_box(const tr_triangle_search *search, tr_box box)
{
    tr_vec3 direction = ((const ray_search *)search)->direction;
    double enter = 0, leave = INFINITY;
    clip_to_slab(direction.x, box.min.x, box.max.x, &enter, &leave);
    clip_to_slab(direction.y, box.min.y, box.max.y, &enter, &leave);
    clip_to_slab(direction.z, box.min.z, box.max.z, &enter, &leave);
    return enter <= leave ? enter : INFINITY;
}

static bool is_clear_at(const ray_search *ray, double u, double v, bool is_clockwise)
{
    return ray->eye && ray->search.vertices &&
           tr_shape_is_clear_at(ray->world, ray->drawable, ray->search.vertices, (double[]){1 - u - v, u, v},
                                is_clockwise);
}

/* The Möller-Trumbore test, from either side. */
static void ray_triangle(tr_triangle_search *search, const tr_vec3 corners[3])
{
    ray_search *ray = (ray_search *)search;
    tr_vec3 along = tr_sub(corners[1], corners[0]), across = tr_sub(corners[2], corners[0]);
    tr_vec3 normal = tr_cross(along, across), swept = tr_cross(corners[0], ray->direction);
    double facing = tr_dot(normal, ray->direction);
    if (facing == 0)
        return;
    double distance = tr_dot(normal, corners[0]) / facing;
    double u = tr_dot(across, swept) / facing, v = -tr_dot(along, swept) / facing;
    if (distance >= 0 && distance < search->best && u >= -TOLERANCE && v >= -TOLERANCE && u + v <= 1 + TOLERANCE &&
        tr_normalize(&normal) && !is_clear_at(ray, u, v, facing > 0)) {
        search->best = distance;
        ray->normal = facing > 0 ? tr_sub(TR_ZERO, normal) : normal;
    }
}

/* A billboard's rectangle, turned square to the ray. */
static tr_oriented_box turned_to_face(tr_oriented_box sign, tr_vec3 direction)
{
    tr_axes axes = {TR_AXIS_X, TR_AXIS_Y, TR_AXIS_Z};
    tr_axes_facing(direction, TR_AXIS_Y, TR_AXIS_X, &axes);
    sign.frame.x = tr_scale(axes.side, tr_length(sign.frame.x));
    sign.frame.y = tr_scale(axes.up, tr_length(sign.frame.y));
    sign.frame.z = TR_ZERO;
    return sign;
}

/* As it is drawn: a billboard lies parallel to the picture, turned there by its roll. */
static void cast_at_seen_sign(const tr_world *world, tr_node sign, tr_vec3 start, ray_search *ray)
{
    tr_oriented_box own = tr_drawable_box(world, sign);
    tr_vec3 right = own.frame.x, up = own.frame.y, middle = tr_sub(own.frame.origin, start);
    if (tr_node_sign(world, sign)->billboard) {
        double roll = tr_radians(tr_node_angles(world, sign).roll);
        right =
            tr_scale(tr_add_scaled(tr_scale(ray->eye->side, -cos(roll)), ray->eye->up, sin(roll)), tr_length(right));
        up = tr_scale(tr_add_scaled(tr_scale(ray->eye->up, cos(roll)), ray->eye->side, sin(roll)), tr_length(up));
    }
    right = tr_scale(right, 2 * own.box.max.x);
    up = tr_scale(up, 2 * own.box.max.y);
    tr_vec3 normal = tr_cross(right, up), swept = tr_cross(middle, ray->direction);
    double facing = tr_dot(normal, ray->direction), distance = tr_dot(normal, middle) / facing;
    double u = 0.5 + tr_dot(up, swept) / facing, v = 0.5 + tr_dot(right, swept) / facing;
    if (distance >= 0 && distance < ray->search.best && u >= 0 && u <= 1 && v >= 0 && v <= 1 && tr_normalize(&normal) &&
        !tr_sign_is_clear_at(world, sign, u, v)) {
        ray->search.best = distance;
        ray->normal = facing > 0 ? tr_sub(TR_ZERO, normal) : normal;
    }
}

static void cast_at_drawable(const tr_world *world, tr_node drawable, tr_vec3 start, ray_search *ray)
{
    const tr_mesh *mesh = tr_node_mesh(world, drawable);
    ray->drawable = drawable;
    if (ray->eye && tr_node_sign(world, drawable)) {
        cast_at_seen_sign(world, drawable, start, ray);
        return;
    }
    if (mesh && mesh->geometry->topology == TR_TRIANGLES) {
        tr_search_shape(world, drawable, start, EFFORT, &ray->search);
        return;
    }
    tr_oriented_box box = tr_drawable_box(world, drawable);
    const tr_sign *sign = tr_node_sign(world, drawable);
    double entry = 0;
    if (sign && sign->billboard)
        box = turned_to_face(box, ray->direction);
    else if (!sign && tr_ray_meets_box(start, ray->direction, &box, &entry) && entry == 0)
        return; /* a stand-in box must not block a ray that starts inside it */
    box.frame.origin = tr_sub(box.frame.origin, start);
    tr_search_box(&box, &ray->search);
}

/* A region of no width, for searching the index. */
static tr_region region_along(tr_vec3 start, tr_vec3 unit_direction, double reach)
{
    tr_axes axes = {TR_AXIS_X, TR_AXIS_Y, TR_AXIS_Z};
    tr_axes_facing(unit_direction, TR_AXIS_Y, TR_AXIS_X, &axes);
    return (tr_region){start,
                       {{axes.side, 0},
                        {tr_scale(axes.side, -1), 0},
                        {axes.up, 0},
                        {tr_scale(axes.up, -1), 0},
                        {axes.forward, 0},
                        {tr_scale(axes.forward, -1), reach}},
                       6};
}

static bool passes_filter(const tr_world *world, const tr_ray *ray, tr_node drawable)
{
    return !tr_node_is_render_only(world, drawable) && tr_node_is_for(world, drawable, ray->user) &&
           !(ray->ignored && tr_node_contains(world, ray->ignored, drawable)) &&
           !(ray->solid_only && !tr_drawable_is_solid(world, drawable));
}

tr_hit tr_pick(const tr_world *world, const tr_ray *ray)
{
    tr_hit hit = {.distance = ray->reach};
    if (!tr_finite(ray->start) || !tr_finite(ray->direction) || !(ray->reach >= 0))
        return hit;
    tr_region beam = region_along(ray->start, ray->direction, ray->reach);
    tr_nodes drawables = {0};
    tr_find_drawables(world, &beam, &drawables);
    ray_search nearest = {{distance_to_box, ray_triangle, nextafter(ray->reach, INFINITY)},
                          ray->direction,
                          .eye = ray->eye,
                          .world = world};
    TR_EACH (drawable, drawables) {
        double before = nearest.search.best;
        if (passes_filter(world, ray, *drawable))
            cast_at_drawable(world, *drawable, ray->start, &nearest);
        if (nearest.search.best < before)
            hit = (tr_hit){*drawable, nearest.search.best,
                           tr_add_scaled(ray->start, ray->direction, nearest.search.best), nearest.normal};
    }
    free(drawables.items);
    TR_EACH (scenery, *tr_world_scenery(world))
        if (!(ray->ignored && tr_node_contains(world, ray->ignored, *scenery)))
            tr_landform_pick(world, *scenery, ray, &hit);
    return tr_pick_water(world, ray, hit);
}

tr_node tr_pick_by_box(const tr_world *world, tr_vec3 start, tr_vec3 unit_direction, double reach, double *distance)
{
    tr_region beam = region_along(start, unit_direction, reach);
    tr_nodes candidates = {0};
    tr_find_drawables(world, &beam, &candidates);
    tr_node nearest = TR_WORLD;
    *distance = reach;
    TR_EACH (drawable, candidates) {
        tr_oriented_box box = tr_drawable_box(world, *drawable);
        double entry;
        if (tr_ray_meets_box(start, unit_direction, &box, &entry) && entry > 0 &&
            (entry < *distance || (entry == *distance && *drawable > nearest))) {
            *distance = entry;
            nearest = *drawable;
        }
    }
    free(candidates.items);
    tr_hit hit = {nearest, *distance};
    if (tr_world_terrain(world))
        tr_landform_pick(world, tr_world_terrain(world), &(tr_ray){start, unit_direction, reach}, &hit);
    *distance = hit.distance;
    return hit.node;
}
