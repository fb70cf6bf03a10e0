/* Chooses the near plane, for the best depth precision. */
#include "render/depth_range.h"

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

double tr_furthest_near_plane(const tr_world *world, const tr_shot *shot, const tr_draw_list *list,
                              const tr_overlay *overlay)
{
    const tr_view *view = &shot->view;
    if (!tr_world_scenery(world)->count || shot->preview || view->height > 0)
        return view->near;
    double near = tr_min(scenery_near(world, view->eye), view->far / 2);
    tr_vec3 forward = view->axes.forward;
    TR_EACH (item, list->items)
        if (item->inside)
            near = tr_min(near, 0.9 * (tr_dot(tr_from_floats(item->centre), forward) -
                                       tr_dot(tr_from_floats(item->half), tr_abs(forward))));
    TR_EACH (vertex, overlay->vertices)
        near = tr_min(near, 0.9 * tr_dot(tr_from_floats(vertex->position), forward));
    return near > 2 * view->near ? view->near * exp2(floor(log2(near / view->near))) : view->near;
}
