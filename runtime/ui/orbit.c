/* The orbit camera: turning round a pivot, and zooming towards it. */
#include "ui/orbit.h"

#include "collision/picking.h"
#include "scene/node.h"
#include "scene/query.h"

static const double DEGREES_PER_HEIGHT = 180, ZOOM_PER_NOTCH = 0.88, MOST_NOTCHES = 40, STEEPEST = 89;

/* The depth of the middle of everything in view, or failing that, some way ahead. */
static double depth_of_subject(const tr_world *world, const tr_view *view)
{
    tr_region frustum = tr_view_frustum(view, 1);
    tr_nodes drawables = {0};
    tr_find_drawables(world, &frustum, &drawables);
    double sum = 0;
    TR_EACH (drawable, drawables) {
        tr_oriented_box own = tr_drawable_box(world, *drawable);
        sum += tr_dot(tr_sub(tr_affine_point(&own.frame, tr_box_centre(own.box)), view->eye), view->axes.forward);
    }
    free(drawables.items);
    double depth = drawables.count ? sum / (double)drawables.count : 0;
    return depth > view->near ? depth : 10;
}

static void find_pivot(tr_orbit *orbit, const tr_world *world, tr_view view)
{
    if (orbit->pivot > 0)
        return;
    double distance;
    tr_node hit = tr_pick_by_box(world, view.eye, view.axes.forward, view.far, &distance);
    orbit->pivot = depth_of_subject(world, &view);
    /* Where the camera looks at something much nearer than the average, such as the ground, that is the subject. */
    if (hit && (distance < orbit->pivot / 2 || tr_node_kind(world, hit) == TR_TERRAIN))
        orbit->pivot = distance;
}

static double elevation_of(const tr_view *view)
{
    return tr_degrees(asin(tr_clamp(-view->axes.forward.y, -1, 1)));
}

void tr_orbit_drag(tr_orbit *orbit, const tr_world *world, tr_view view, double dx, double dy)
{
    if (tr_world_get_settings(world)->locks_view)
        return;
    find_pivot(orbit, world, view);
    double elevation = elevation_of(&view);
    orbit->yaw -= dx * DEGREES_PER_HEIGHT;
    orbit->pitch = tr_clamp(orbit->pitch + dy * DEGREES_PER_HEIGHT, tr_min(-STEEPEST - elevation, 0),
                            tr_max(STEEPEST - elevation, 0));
}

void tr_orbit_zoom(tr_orbit *orbit, const tr_world *world, tr_view view, double notches)
{
    if (tr_world_get_settings(world)->locks_view)
        return;
    find_pivot(orbit, world, view);
    orbit->zoom = tr_clamp(orbit->zoom + notches, -MOST_NOTCHES, MOST_NOTCHES);
}

tr_view tr_orbit_view(const tr_orbit *orbit, tr_view view)
{
    if (orbit->pivot == 0)
        return view;
    tr_vec3 pivot = tr_add_scaled(view.eye, view.axes.forward, orbit->pivot);
    tr_quat tilted = tr_quat_mul(tr_quat_from_axes(view.axes), tr_quat_about(TR_AXIS_X, orbit->pitch));
    view.axes = tr_quat_axes(tr_quat_mul(tr_quat_about(TR_AXIS_Y, orbit->yaw), tilted));
    double scale = pow(ZOOM_PER_NOTCH, orbit->zoom);
    /* To bring an orthographic view nearer would only cut into things. */
    double distance = orbit->pivot * (view.height > 0 ? tr_max(scale, 1) : scale);
    view.eye = tr_add_scaled(pivot, view.axes.forward, -distance);
    view.focus = tr_max(view.focus + distance - orbit->pivot, view.near); /* what was sharp stays so */
    view.height *= scale;
    return view;
}
