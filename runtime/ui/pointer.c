/* Picks what is under the pointer, and sends its events to the world. */
#include "ui/pointer.h"

#include "scene/components/sign.h"
#include "scene/node.h"
#include "scene/query.h"

static const double SHAKE_PIXELS = 5, RESTING_SECONDS = 0.4;

static bool is_over_picture(const tr_pointer *pointer, const tr_hud *hud)
{
    return pointer->is_inside && !tr_hud_button_at(hud, pointer->x, pointer->y);
}

static tr_hit pick_in_world(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor,
                            const tr_view *view, const tr_axes *eye)
{
    tr_line_of_sight sight = tr_hud_unproject(hud, view, pointer->x + 0.5, pointer->y + 0.5);
    double slant = 1 / tr_dot(sight.direction, view->axes.forward);
    tr_ray ray = {tr_add_scaled(sight.start, sight.direction, view->near * slant),
                  sight.direction,
                  (view->far - view->near) * slant,
                  tr_visitor_avatar(visitor),
                  .user = view->user,
                  .eye = eye};
    return tr_pick(tr_visitor_world(visitor), &ray);
}

tr_hit tr_pointer_pick(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor, const tr_view *view,
                       unsigned events)
{
    if (!is_over_picture(pointer, hud))
        return (tr_hit){TR_WORLD};
    tr_hit hit = tr_pick_on_screen(&hud->panel, visitor, events, pointer->x + 0.5, pointer->y + 0.5);
    return hit.node ? hit : pick_in_world(pointer, hud, visitor, view, &view->axes);
}

tr_hit tr_pointer_pick_in_world(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor,
                                const tr_view *view)
{
    return is_over_picture(pointer, hud) ? pick_in_world(pointer, hud, visitor, view, &view->axes) : (tr_hit){TR_WORLD};
}

tr_hit tr_pointer_pick_to_build(const tr_pointer *pointer, const tr_hud *hud, const tr_visitor *visitor,
                                const tr_view *view)
{
    return is_over_picture(pointer, hud) ? pick_in_world(pointer, hud, visitor, view, NULL) : (tr_hit){TR_WORLD};
}

static void tell_of_hover(tr_visitor *visitor, const char *event, tr_node drawable, tr_vec3 point)
{
    if (drawable && tr_node_exists(tr_visitor_world(visitor), drawable))
        tr_visitor_mouse(visitor, event, drawable, point, 0);
}

/* What was pressed may have been shot away by the time of the release, which a trigger's handler must still hear. */
static void tell_of_button(const tr_pointer *pointer, tr_visitor *visitor, const char *event, tr_hit hit)
{
    bool is_on_object = hit.node && tr_node_exists(tr_visitor_world(visitor), hit.node);
    if (is_on_object || pointer->is_trigger)
        tr_visitor_mouse(visitor, event, is_on_object ? hit.node : TR_WORLD, hit.point, pointer->button);
}

void tr_pointer_press(tr_pointer *pointer, int button, tr_hit hit, double now)
{
    pointer->button = button;
    pointer->pressed_on = hit;
    pointer->pressed_at = now;
    pointer->pressed_x = pointer->x;
    pointer->pressed_y = pointer->y;
    pointer->travel = 0;
    pointer->is_dragging = pointer->is_announced = false;
}

void tr_pointer_announce(tr_pointer *pointer, tr_visitor *visitor)
{
    if (!pointer->is_announced)
        tell_of_button(pointer, visitor, "down", pointer->pressed_on);
    pointer->is_announced = true;
}

bool tr_is_backdrop(const tr_world *world, const tr_view *view, tr_node drawable)
{
    if (tr_node_kind(world, drawable) & TR_ANY_SCENERY)
        return true;
    if (tr_node_is_on_screen(world, drawable))
        return false;
    tr_box box = tr_node_bounds(world, drawable);
    return tr_length(tr_box_half(box)) >= tr_view_height_at(view, tr_distance(tr_box_centre(box), view->eye)) / 2;
}

bool tr_pointer_is_captured(const tr_pointer *pointer, const tr_visitor *visitor, const tr_view *view)
{
    tr_node node = pointer->pressed_on.node;
    return tr_script_names(visitor, TR_HEARS_DOWN, node) && !tr_is_backdrop(tr_visitor_world(visitor), view, node);
}

bool tr_pointer_is_resting(const tr_pointer *pointer, double now)
{
    return pointer->button && !pointer->is_dragging && now >= pointer->pressed_at + RESTING_SECONDS;
}

void tr_pointer_travel(tr_pointer *pointer, double pixels)
{
    pointer->travel += pixels;
    pointer->is_dragging = pointer->travel > SHAKE_PIXELS;
}

void tr_pointer_release(tr_pointer *pointer, tr_visitor *visitor, tr_hit hit)
{
    if (!pointer->is_dragging) {
        tr_pointer_announce(pointer, visitor);
        tell_of_button(pointer, visitor, "up", hit);
    } else if (pointer->is_announced) {
        tell_of_button(pointer, visitor, "up", pointer->pressed_on);
    }
    pointer->button = 0;
}

void tr_pointer_hover(tr_pointer *pointer, tr_visitor *visitor, tr_hit hit)
{
    if (hit.node != pointer->hovered) {
        tell_of_hover(visitor, "leave", pointer->hovered, pointer->hovered_point);
        tell_of_hover(visitor, "enter", hit.node, hit.point);
    }
    pointer->hovered = hit.node;
    pointer->hovered_point = hit.point;
}
