/* Moves the keyboard focus through the controls and then the usable objects, and uses the focused object. */
#include "net/visitor/control_changes.h"
#include "scene/components/control.h"
#include "ui/controls/usable.h"
#include "ui/dragging.h"

/* In pixels. */
static const double RING_GAP = 5, RING_WIDTH = 3, SMALLEST_RING = 24;

static void tell_object(tr_console *c, const char *event, tr_hit hit, int button)
{
    if (hit.node && tr_node_exists(tr_visitor_world(c->visitor), hit.node))
        tr_visitor_mouse(c->visitor, event, hit.node, hit.point, button);
}

void tr_focus_release_object(tr_console *c)
{
    tr_focus *focus = &c->controls.focus;
    if (!focus->pressed_on.node)
        return;
    tell_object(c, "up", focus->pressed_on, TR_LEFT_BUTTON);
    tr_visitor_click(c->visitor);
    focus->pressed_on.node = TR_WORLD;
}

void tr_focus_drop_object(tr_console *c, bool puts_back)
{
    tr_focus *focus = &c->controls.focus;
    if (focus->is_carrying)
        tr_console_drop_object(c, puts_back);
    focus->is_carrying = false;
}

bool tr_focus_take_object(tr_console *c)
{
    tr_focus *focus = &c->controls.focus;
    focus->is_carrying = !c->pointer.button && tr_console_grab_object(c, focus->object);
    focus->has_carried = false;
    return focus->is_carrying;
}

void tr_focus_press_object(tr_console *c)
{
    tr_focus *focus = &c->controls.focus;
    bool was_carrying = focus->is_carrying;
    tr_focus_drop_object(c, false);
    /* As with a mouse, a drag that goes nowhere is a click. */
    if (!focus->object || (was_carrying ? focus->has_carried : tr_focus_take_object(c)))
        return;
    tr_hit hit = tr_usable_hit(c, focus->object);
    focus->pressed_on = hit.node ? hit : focus->entered;
    tell_object(c, "down", focus->pressed_on, TR_LEFT_BUTTON);
}

void tr_focus_clear(tr_console *c)
{
    tr_controls *controls = &c->controls;
    tr_focus *focus = &controls->focus;
    tr_focus_release_object(c);
    tr_focus_drop_object(c, false);
    if (focus->object && tr_console_visit(c)->script_reads_hover)
        tell_object(c, "leave", focus->entered, 0);
    if (c->typing == TR_TYPING_FIELD)
        c->typing = TR_NOT_TYPING;
    tr_control_ref_set(&focus->control, NULL, TR_WORLD);
    focus->object = controls->open_list = TR_WORLD;
    focus->is_shown = false;
    focus->key = NULL;
    controls->option = 0;
}

void tr_focus_control(tr_console *c, tr_node control, bool is_shown)
{
    tr_focus *focus = &c->controls.focus;
    if (control != focus->control.node) {
        tr_node list = c->controls.open_list;
        int option = c->controls.option;
        tr_focus_clear(c);
        if (list == control) {
            c->controls.open_list = list;
            c->controls.option = option;
        }
        tr_control_ref_set(&focus->control, tr_visitor_world(c->visitor), control);
        if (focus->control.kind == TR_FIELD_CONTROL)
            tr_text_field_begin(c);
        if (c->hud.panel.screen)
            tr_screen_reveal(c->hud.panel.screen, control, 0);
    }
    focus->is_shown = is_shown;
}

bool tr_focus_object(tr_console *c, tr_node object)
{
    tr_focus *focus = &c->controls.focus;
    tr_hit hit = tr_usable_hit(c, object);
    if (!hit.node)
        return false;
    tr_focus_clear(c);
    focus->object = object;
    focus->entered = hit;
    focus->is_shown = true;
    if (tr_console_visit(c)->script_reads_hover)
        tell_object(c, "enter", hit, 0);
    return true;
}

/* The place of `node` among `nodes`; if it is not there, the place just outside, from which `direction` leads in. */
static ptrdiff_t place_of(const tr_nodes *nodes, tr_node node, int direction)
{
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node)
            return (ptrdiff_t)i;
    return direction > 0 ? -1 : (ptrdiff_t)nodes->count;
}

static bool move_among_controls(tr_console *c, tr_node from, int direction)
{
    tr_nodes controls = {0};
    tr_controls_in_order(tr_visitor_world(c->visitor), tr_console_visit(c)->user, &controls);
    tr_node next = TR_WORLD;
    for (ptrdiff_t i = place_of(&controls, from, direction) + direction; !next && i >= 0 && (size_t)i < controls.count;
         i += direction)
        if (tr_visitor_may_work(c->visitor, controls.items[i]))
            next = controls.items[i];
    free(controls.items);
    if (next)
        tr_focus_control(c, next, true);
    return next;
}

/* The order is settled as the focus comes to the objects, so those that move about are each visited once. */
static bool move_among_objects(tr_console *c, tr_node from, int direction)
{
    tr_focus *focus = &c->controls.focus;
    if (!from)
        tr_find_usable(c, &focus->objects);
    for (ptrdiff_t i = place_of(&focus->objects, from, direction) + direction;
         i >= 0 && (size_t)i < focus->objects.count; i += direction)
        if (tr_focus_object(c, focus->objects.items[i]))
            return true;
    return false;
}

bool tr_focus_move(tr_console *c, int direction)
{
    tr_node control = c->controls.focus.control.node, object = c->controls.focus.object;
    bool has_moved = direction > 0
                         ? (!object && move_among_controls(c, control, 1)) || move_among_objects(c, object, 1)
                         : (!control && move_among_objects(c, object, -1)) || move_among_controls(c, control, -1);
    if (!has_moved)
        tr_focus_clear(c);
    return has_moved;
}

void tr_focus_follow(tr_console *c)
{
    tr_focus *focus = &c->controls.focus;
    /* A key that goes up while they type is not reported. */
    if (c->typing) {
        tr_focus_release_object(c);
        focus->key = NULL;
    }
    if (focus->is_carrying && !tr_console_grabbed_object(c))
        focus->is_carrying = false;
    if (c->build_tool.is_active && focus->is_shown)
        tr_focus_clear(c);
    if (!focus->object)
        return;
    const tr_world *world = tr_visitor_world(c->visitor);
    /* One that swings out of view keeps the focus, but a walker who turns away has done with it. */
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    if (!tr_node_exists(world, focus->object) || !tr_view_shows(&view, world, focus->object) ||
        (tr_console_visit(c)->walks && !focus->is_carrying && !tr_usable_area(c, &view, focus->object, &(tr_area){0})))
        tr_focus_clear(c);
}

bool tr_focus_ring(const tr_console *c, const tr_view *view, tr_area *ring)
{
    tr_area area;
    if (!tr_usable_area(c, view, c->controls.focus.object, &area))
        return false;
    double width = tr_max(area.width + 2 * RING_GAP, SMALLEST_RING);
    double height = tr_max(area.height + 2 * RING_GAP, SMALLEST_RING);
    *ring = (tr_area){round(area.x + (area.width - width) / 2), round(area.y + (area.height - height) / 2),
                      round(width), round(height)};
    double edge = 2 * RING_WIDTH;
    *ring = tr_area_common(*ring, (tr_area){edge, edge, c->hud.panel.width - 2 * edge, c->hud.panel.height - 2 * edge});
    return ring->width > 0;
}

const char *tr_focus_hint(const tr_console *c)
{
    const tr_focus *focus = &c->controls.focus;
    return focus->is_carrying                           ? "Arrows move it, Enter drops it"
           : tr_is_grabbable(c->visitor, focus->object) ? "Enter takes it"
                                                        : "Enter uses it";
}

/* A line of that width, centred on the area's edge. */
static void draw_outline(tr_panel *panel, tr_area area, double width, tr_color color)
{
    double x = area.x - width / 2, y = area.y - width / 2;
    const tr_area sides[] = {{x, y, area.width + width, width},
                             {x, y + area.height, area.width + width, width},
                             {x, y, width, area.height + width},
                             {x + area.width, y, width, area.height + width}};
    for (size_t i = 0; i < TR_COUNT(sides); i++)
        tr_panel_rounded_rectangle(panel, sides[i], width / 2, 0, color);
}

void tr_focus_draw(tr_console *c, const tr_view *view)
{
    tr_hud *hud = &c->hud;
    const tr_screen_item *field = tr_controls_item(c, c->controls.focus.control.node);
    if (field && c->typing == TR_TYPING_FIELD) {
        hud->caret_x = field->caret.x;
        hud->caret_y = field->caret.y + field->caret.height;
    }
    tr_area ring;
    if (!tr_focus_ring(c, view, &ring))
        return;
    /* Light edged with dark shows on any background. */
    draw_outline(&hud->panel, ring, RING_WIDTH + 4, TR_DARK_INK);
    draw_outline(&hud->panel, ring, RING_WIDTH, c->controls.focus.is_carrying ? TR_GOOD : TR_ACCENT);
    char *name = tr_usable_name(tr_visitor_world(c->visitor), c->controls.focus.object), *isolated = tr_isolated(name);
    char *text = tr_format("%s · %s", isolated, tr_focus_hint(c));
    tr_area safe = tr_panel_layout(&hud->panel).safe;
    double room = 2.4 * hud->em, below = ring.y + ring.height + 2 * RING_WIDTH;
    double y = below + room <= safe.y + safe.height ? below : tr_max(ring.y - room, safe.y + hud->margin);
    tr_hud_tag(hud, ring.x + ring.width / 2, y, text, TR_INK, 1);
    free(text);
    free(isolated);
    free(name);
}
