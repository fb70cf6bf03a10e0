/* Decides what a press grabs, and turns pixels into points on the planes of a drag. */
#include "ui/dragging.h"

#include "net/visitor/dragging.h"
#include "scene/components/sign.h"
#include "scene/query.h"
#include "ui/console_state.h"

/* A point on a plane is no more than this many times as far from the eye as the grabbed point. */
static const double FURTHEST_DRAG = 10;

/* The sine of the angle below which a level plane counts as seen edge-on. */
static const double EDGE_ON = 0.07;

/* In metres: the depth of the view plane where the origin is not ahead. */
static const double USUAL_DEPTH = 10;

/* A finger's contact is searched by rays on a Vogel spiral, which covers a disc evenly from the middle outwards. */
enum { SLOP_RAYS = 128 };
static const double GOLDEN_RADIANS = 2.399963229728653;

static tr_view view_of(const tr_console *c)
{
    return tr_viewpoint_view(c->viewpoint, c->visitor);
}

static tr_vec3 point_at_depth(const tr_hud *hud, const tr_view *view, double x, double y, double depth)
{
    tr_line_of_sight sight = tr_hud_unproject(hud, view, x, y);
    return tr_add_scaled(sight.start, sight.direction, depth / tr_dot(sight.direction, view->axes.forward));
}

tr_vec3 tr_point_in_space(const tr_hud *hud, const tr_view *view, double x, double y)
{
    double depth = -tr_dot(view->eye, view->axes.forward);
    return point_at_depth(hud, view, x, y, depth > view->near && depth < view->far ? depth : USUAL_DEPTH);
}

static tr_vec3 along_parallel_sight(const tr_view *view, double level, tr_vec3 on_view_plane)
{
    tr_vec3 sight = view->axes.forward;
    double rise = on_view_plane.y - level;
    /* Edge on, up the screen is further away. */
    tr_vec3 point = tr_add_scaled(on_view_plane, sight, fabs(sight.y) < EDGE_ON ? rise : -rise / sight.y);
    return (tr_vec3){point.x, level, point.z};
}

tr_vec3 tr_point_on_level_plane(const tr_view *view, tr_vec3 grabbed, tr_vec3 on_view_plane)
{
    if (view->height > 0)
        return along_parallel_sight(view, grabbed.y, on_view_plane);
    double distance = tr_distance(grabbed, view->eye), drop = grabbed.y - view->eye.y;
    tr_vec3 sight = tr_sub(on_view_plane, view->eye), along = {sight.x, 0, sight.z};
    double run = tr_length(along), furthest = FURTHEST_DRAG * distance;
    if (fabs(drop) < EDGE_ON * distance) /* up the screen is then further away */
        run = tr_max(run + on_view_plane.y - grabbed.y, run / FURTHEST_DRAG);
    else
        run = drop * sight.y > 0 ? run * drop / sight.y : furthest;
    tr_vec3 foot = {view->eye.x, grabbed.y, view->eye.z};
    return tr_normalize(&along) ? tr_add_scaled(foot, along, tr_min(run, furthest)) : foot;
}

static tr_vec3 point_on_view_plane(const tr_console *c, const tr_view *view, double x, double y)
{
    const tr_grab *grab = &c->grab;
    tr_line_of_sight sight = tr_hud_unproject(&c->hud, view, x, y);
    double distance = tr_dot(tr_sub(grab->point, sight.start), grab->normal) / tr_dot(sight.direction, grab->normal);
    bool is_ahead = distance > 0 && distance < FURTHEST_DRAG * tr_distance(grab->point, view->eye);
    if (is_ahead && !tr_has_own_view(c->viewpoint, c->visitor))
        return tr_add_scaled(sight.start, sight.direction, distance);
    return point_at_depth(&c->hud, view, x, y, grab->depth);
}

static bool is_dragging(const tr_console *c)
{
    const tr_visitor_drag_state *drag = tr_visitor_latest_drag(c->visitor);
    return c->grab.number == drag->number && drag->is_pressed;
}

void tr_console_drag_by(tr_console *c, double dx, double dy)
{
    tr_grab *grab = &c->grab;
    if (!is_dragging(c))
        return;
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    /* Out of the picture, it could not be grabbed again. */
    tr_area room = grab->stays_in_window ? layout.picture
                                         : (tr_area){-2 * layout.size.width, -2 * layout.size.height,
                                                     5 * layout.size.width, 5 * layout.size.height};
    double x = tr_clamp(grab->x + dx, room.x, room.x + room.width);
    double y = tr_clamp(grab->y + dy, room.y, room.y + room.height);
    grab->dx = x - grab->x;
    grab->dy = y - grab->y;
    grab->has_moved = true;
    tr_view view = view_of(c);
    tr_vec3 point = grab->is_on_screen ? tr_screen_point(&layout, x, y) : point_on_view_plane(c, &view, x, y);
    tr_vec3 level = grab->is_on_screen ? point : tr_point_on_level_plane(&view, grab->point, point);
    if (tr_finite(point) && tr_finite(level))
        tr_visitor_drag(c->visitor, (tr_drag_points){point, level});
}

void tr_console_carry_object(tr_console *c)
{
    const tr_grab *grab = &c->grab;
    if (!is_dragging(c) || grab->is_on_screen || !tr_has_own_view(c->viewpoint, c->visitor))
        return;
    const tr_walk_input *steering = tr_visitor_steering(c->visitor);
    if (grab->has_moved || steering->ahead != 0 || steering->right != 0 ||
        !tr_same(view_of(c).axes.forward, grab->normal))
        tr_console_drag_by(c, grab->dx, grab->dy);
}

/* For a label, the pixel is that of its object's middle, so that the object does not jump to the pointer. */
static bool begin(tr_console *c, tr_hit hit, double x, double y)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_view view = view_of(c);
    bool is_on_screen = hit.node && tr_node_is_on_screen(world, hit.node);
    if (!is_on_screen && !tr_hud_project(&c->hud, &view, hit.point, &x, &y))
        return false;
    tr_visitor_grab(c->visitor, hit.node, hit.point);
    c->grab = (tr_grab){.number = tr_visitor_latest_drag(c->visitor)->number,
                        .drawable = hit.node,
                        .point = hit.point,
                        .normal = view.axes.forward,
                        .depth = tr_dot(tr_sub(hit.point, view.eye), view.axes.forward),
                        .x = x,
                        .y = y,
                        .is_on_screen = is_on_screen,
                        .stays_in_window = is_on_screen || tr_draggable_around(world, hit.node)};
    return true;
}

bool tr_is_grabbable(const tr_visitor *visitor, tr_node node)
{
    const tr_world *world = tr_visitor_world(visitor);
    return node && tr_node_exists(world, node) &&
           (tr_draggable_around(world, node) || tr_script_names(visitor, TR_HEARS_DRAG, node));
}

bool tr_console_would_grab(const tr_console *c, tr_node drawable)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    if (tr_is_grabbable(c->visitor, drawable))
        return true;
    tr_view view = view_of(c);
    return tr_script_hears_any(c->visitor, TR_HEARS_DRAG, drawable) && !tr_node_owned_root(world, drawable) &&
           !(tr_console_may_look_around(c) && tr_is_backdrop(world, &view, drawable));
}

/* Touch slop: the grabbable object that is nearest the pointer, within that many pixels. */
static bool grab_nearby(tr_console *c, double slop)
{
    tr_view view = view_of(c);
    tr_pointer near = c->pointer;
    for (int i = 1; i <= SLOP_RAYS; i++) {
        double radius = slop * sqrt((double)i / SLOP_RAYS);
        near.x = c->pointer.x + radius * cos(i * GOLDEN_RADIANS);
        near.y = c->pointer.y + radius * sin(i * GOLDEN_RADIANS);
        tr_hit hit = tr_pointer_pick(&near, &c->hud, c->visitor, &view, TR_HEARS_DRAG);
        if (tr_is_grabbable(c->visitor, hit.node))
            return begin(c, hit, near.x + 0.5, near.y + 0.5);
    }
    return false;
}

bool tr_console_grab_at_pointer(tr_console *c, tr_hit hit, double slop)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    if (!tr_console_visit(c)->drag_filters && !tr_world_draggables(world)->count)
        return false;
    double x = c->pointer.x + 0.5, y = c->pointer.y + 0.5;
    tr_view view = view_of(c);
    /* A finger that drags from just beside a small piece means that piece, and not the square that it stands on. A tap
     * still goes to the square. */
    bool is_target = hit.node && !tr_is_backdrop(world, &view, hit.node) &&
                     (tr_is_grabbable(c->visitor, hit.node) || tr_script_names(c->visitor, TR_HEARS_DOWN, hit.node) ||
                      tr_node_is_on_screen(world, hit.node));
    if (!is_target && slop > 0 && grab_nearby(c, slop))
        return true;
    if (tr_console_would_grab(c, hit.node))
        return begin(c, hit, x, y);
    if (!tr_script_hears_places(c->visitor, TR_HEARS_DRAG) || (hit.node && tr_node_is_on_screen(world, hit.node)))
        return false;
    return begin(c, (tr_hit){.point = hit.node ? hit.point : tr_point_in_space(&c->hud, &view, x, y)}, x, y);
}

bool tr_console_grab_object(tr_console *c, tr_node node)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    if (!tr_is_grabbable(c->visitor, node))
        return false;
    if (!tr_node_is_on_screen(world, node))
        return begin(c, (tr_hit){node, .point = tr_box_centre(tr_node_bounds(world, node))}, 0, 0);
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    const tr_screen_item *item = tr_screen_find(&layout, node);
    if (!item)
        return false;
    double x = item->area.x + item->area.width / 2, y = item->area.y + item->area.height / 2;
    return begin(c, (tr_hit){node, .point = tr_screen_point(&layout, x, y)}, x, y);
}

void tr_console_nudge_object(tr_console *c, double dx, double dy)
{
    tr_console_drag_by(c, c->grab.dx + dx, c->grab.dy + dy);
}

void tr_console_drop_object(tr_console *c, bool puts_back)
{
    if (puts_back && is_dragging(c))
        tr_visitor_drag(c->visitor, (tr_drag_points){c->grab.point, c->grab.point});
    if (is_dragging(c))
        tr_visitor_drop(c->visitor);
    c->grab = (tr_grab){0};
}

tr_node tr_console_grabbed_object(const tr_console *c)
{
    return is_dragging(c) ? c->grab.drawable : TR_WORLD;
}
