/* Chooses the near plane, for the best depth precision. */
#include "render/depth_range.h"

#include "scene/component.h"
#include "scene/outdoors/outdoors.h"
#include "scene/transform.h"

/* Of the distance to the ground or the water: enough for a shore to keep within a pixel, and well clear of trees. */
static const double NEAR_SHARE = 1.0 / 100;

/* It also looks around, since a mountainside may be much nearer than the valley below. */
double tr_altitude(const tr_world *world, tr_vec3 eye)
{
    tr_land land = tr_world_land(world);
    double below = fabs(eye.y - tr_land_height(&land, eye.x, eye.z, NULL)), nearest = below;
    for (int i = 1; i <= 24; i++) {
        double away = below * i / 32, x = eye.x + away * cos(i * 2.4), z = eye.z + away * sin(i * 2.4);
        nearest = tr_min(nearest, hypot(away, tr_max(eye.y - tr_land_height(&land, x, z, NULL), 0)));
    }
    return nearest;
}

static double scenery_near(const tr_world *world, tr_vec3 eye)
{
    double clear = tr_altitude(world, eye);
    TR_EACH (node, *tr_world_scenery(world)) {
        const tr_water *water = tr_node_water(world, *node);
        const tr_sky *sky = tr_node_sky(world, *node);
        if (water)
            clear = tr_min(clear, fabs(eye.y - tr_node_world_position(world, *node).y) - water->waves);
        if (sky && sky->rain + sky->snow > 0)
            clear = tr_min(clear, 50);
    }
    return clear * NEAR_SHARE;
}

/* The box round the lines of sight, at a depth of 1. */
static tr_box sight_lines(const tr_shot *shot)
{
    const tr_axes *axes = &shot->view.axes;
    double tall = tr_view_slope(&shot->view), wide = tall * shot->width / shot->height;
    return tr_box_around(axes->forward, tr_add_scaled(tr_scale(tr_abs(axes->up), tall), tr_abs(axes->side), wide));
}

/* The least depth at which lines of sight that gain from `least` to `most` along an axis can reach that span of it. */
static double depth_to_span(double middle, double half, double least, double most)
{
    double gap = fabs(middle) - half, rate = middle > 0 ? most : -least;
    return gap > 0 && rate > 0 ? gap / rate : 0;
}

/* No part of it that is in view is nearer. A floor runs under the eye, but comes into view only some way ahead. */
static double least_depth(const tr_item *item, tr_vec3 forward, tr_box sight)
{
    const float *centre = item->centre, *half = item->half;
    double depth = tr_dot(tr_from_floats(centre), forward) - tr_dot(tr_from_floats(half), tr_abs(forward));
    depth = tr_max(depth, depth_to_span(centre[0], half[0], sight.min.x, sight.max.x));
    depth = tr_max(depth, depth_to_span(centre[1], half[1], sight.min.y, sight.max.y));
    return tr_max(depth, depth_to_span(centre[2], half[2], sight.min.z, sight.max.z));
}

/* Whether anything is so far away that 24 bits of depth cannot tell a millimetre there. */
static bool is_coarse(const tr_view *view, const tr_draw_list *list)
{
    double reach = sqrt(0.001 * 0x1p24 * view->near);
    tr_vec3 forward = view->axes.forward, extent = tr_abs(forward);
    TR_EACH (item, list->items)
        if (item->inside &&
            tr_dot(tr_from_floats(item->centre), forward) + tr_dot(tr_from_floats(item->half), extent) > reach)
            return true;
    return false;
}

double tr_furthest_near_plane(const tr_world *world, const tr_shot *shot, const tr_draw_list *list,
                              const tr_overlay *overlay)
{
    const tr_view *view = &shot->view;
    bool has_scenery = tr_world_scenery(world)->count;
    /* Plots have been painted by now, with depths that count from the lens's plane. */
    if (shot->preview || view->height > 0 || tr_component_members(world, TR_PLOT_COMPONENT)->count ||
        !(has_scenery || is_coarse(view, list)))
        return view->near;
    double near = tr_min(has_scenery ? scenery_near(world, view->eye) : INFINITY, view->far / 2);
    tr_vec3 forward = view->axes.forward;
    tr_box sight = sight_lines(shot);
    for (size_t i = 0; i < list->items.count && near > 2 * view->near; i++)
        if (list->items.items[i].inside)
            near = tr_min(near, 0.9 * least_depth(&list->items.items[i], forward, sight));
    TR_EACH (vertex, overlay->vertices)
        near = tr_min(near, 0.9 * tr_dot(tr_from_floats(vertex->position), forward));
    /* In steps, so that a picture that is kept between frames stays good while things move. */
    return near > 2 * view->near ? view->near * exp2(floor(log2(near / view->near))) : view->near;
}
