/* Gives a press to one taker: Troupe's own buttons, then the script, then the view. */
#include "net/visitor/dragging.h"
#include "ui/console_state.h"

static const double HOVER_PERIOD = 0.05, SHORTEST_REPORT_GAP = 1.0 / 90;
static const double DOUBLE_CLICK_PIXELS = 5;

/* A host takes no more in one message. */
static const double MOST_NOTCHES_SENT = 100;

enum { CLICKS = TR_HEARS_DOWN | TR_HEARS_UP, PRESSES = CLICKS | TR_HEARS_DRAG };

/* A script that reads keys has its own way of moving the view, unless it asks for mouse look. */
bool tr_console_may_look_around(const tr_console *c)
{
    return tr_has_own_view(c->viewpoint, c->visitor) ||
           (!tr_console_visit(c)->walks &&
            (!tr_console_visit(c)->script_reads_keys || tr_console_visit(c)->options.mouse_look) &&
            !tr_world_get_settings(tr_visitor_world(c->visitor))->locks_view);
}

static bool takes_presses(const tr_console *c)
{
    const tr_visit *visit = tr_console_visit(c);
    return visit->script_reads_mouse || visit->drag_filters || tr_world_draggables(tr_visitor_world(c->visitor))->count;
}

static tr_hit pick(const tr_console *c, unsigned events)
{
    const tr_visit *visit = tr_console_visit(c);
    if (!visit->walks && !visit->script_reads_hover && !takes_presses(c))
        return (tr_hit){TR_WORLD};
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    return c->build_tool.is_active ? tr_pointer_pick_to_build(&c->pointer, &c->hud, c->visitor, &view)
                                   : tr_pointer_pick(&c->pointer, &c->hud, c->visitor, &view, events);
}

static tr_node build_at(const tr_console *c, tr_hit hit)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    tr_node root = hit.node ? tr_node_owned_root(world, hit.node) : TR_WORLD;
    return root && tr_node_build(world, root) ? root : TR_WORLD;
}

static void click_button(tr_console *c, const tr_button *button)
{
    if (button->action)
        tr_console_act(c, button->action);
    else if (button->choice)
        tr_console_click_choice(c, button->choice);
    else if (button->item >= 0)
        tr_console_choose(c, button->item);
}

/* The first half of a double click may put another button, or the world, under the second. */
static bool is_stray_press(tr_console *c, const tr_button *button)
{
    tr_button on = button ? *button : (tr_button){0};
    bool is_stray = c->now < c->pressed.time + TR_DOUBLE_CLICK_SECONDS &&
                    hypot(c->pointer.x - c->pressed.x, c->pointer.y - c->pressed.y) <= DOUBLE_CLICK_PIXELS &&
                    (on.action != c->pressed.on.action || on.item != c->pressed.on.item);
    c->pressed.time = c->now;
    c->pressed.x = c->pointer.x;
    c->pressed.y = c->pointer.y;
    c->pressed.on = on;
    return is_stray;
}

static void press(tr_console *c, int number, double slop)
{
    tr_pointer *pointer = &c->pointer;
    const tr_button *button = tr_hud_button_at(&c->hud, pointer->x, pointer->y);
    bool is_left = number == TR_LEFT_BUTTON, is_building = c->build_tool.is_active;
    if (is_left && is_stray_press(c, button))
        return;
    if (button) {
        if (is_left)
            click_button(c, button);
        return;
    }
    tr_hit hit = is_building ? (tr_hit){TR_WORLD} : pick(c, is_left ? PRESSES : CLICKS);
    tr_pointer_press(pointer, number, hit, c->now);
    pointer->is_trigger = tr_console_visit(c)->options.mouse_look && !is_building;
    pointer->is_handled = tr_script_hears(c->visitor, TR_HEARS_DOWN, hit.node);
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    pointer->has_grabbed = is_left && !is_building && tr_console_grab_at_pointer(c, hit, slop);
    bool is_the_scripts =
        !tr_console_may_look_around(c) || (is_left && tr_pointer_is_captured(pointer, c->visitor, &view));
    if (pointer->has_grabbed ? pointer->is_handled : is_the_scripts)
        tr_pointer_announce(pointer, c->visitor);
}

static void release(tr_console *c)
{
    if (c->pointer.has_grabbed)
        tr_console_drop_object(c, false);
    c->pointer.has_grabbed = false;
    tr_hit hit = c->pointer.is_dragging ? (tr_hit){TR_WORLD} : pick(c, CLICKS);
    bool was_building = c->build_tool.is_active;
    if (!c->pointer.is_dragging && c->typing != TR_TYPING_DETAIL)
        tr_console_click_to_build(c, c->pointer.button, build_at(c, hit));
    bool is_click = c->pointer.button == TR_LEFT_BUTTON && !c->pointer.is_dragging && !was_building;
    tr_pointer_release(&c->pointer, c->visitor, was_building ? (tr_hit){TR_WORLD} : hit);
    if (is_click)
        tr_visitor_click(c->visitor);
}

/* The press ends as a drag does, which is no click. */
static void cancel(tr_console *c)
{
    if (c->pointer.button) {
        c->pointer.is_dragging = true;
        release(c);
    }
}

void tr_console_look_around(tr_console *c, double dx, double dy)
{
    if (tr_console_may_look_around(c))
        tr_viewpoint_drag(c->viewpoint, c->visitor, dx / c->hud.panel.height, dy / c->hud.panel.height);
}

static void travel(tr_console *c, const tr_input *input)
{
    tr_pointer *pointer = &c->pointer;
    if (!pointer->has_grabbed && !tr_console_may_look_around(c))
        return;
    tr_pointer_travel(pointer, hypot(input->dx, input->dy));
    /* A press is either the script's or the view's, and a shaky click is still a click. */
    if (pointer->has_grabbed && pointer->is_dragging)
        tr_console_drag_by(c, pointer->x - pointer->pressed_x, pointer->y - pointer->pressed_y);
    else if (!pointer->has_grabbed && (!pointer->is_handled || (pointer->is_dragging && !pointer->is_announced)))
        tr_console_look_around(c, input->dx, input->dy);
}

/* `mousemove` is about the world, so it sees through texts and labels. */
static void report_move(tr_console *c)
{
    tr_pointer *pointer = &c->pointer;
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    double x = pointer->x + 0.5, y = pointer->y + 0.5;
    tr_hit hit = tr_pointer_pick_in_world(pointer, &c->hud, c->visitor, &view);
    tr_vec3 place = tr_screen_point(&layout, x, y);
    tr_visitor_move_pointer(c->visitor, hit.node, hit.node ? hit.point : tr_point_in_space(&c->hud, &view, x, y),
                            place.x, place.y);
}

/* A mouse may move a thousand times a second. */
static void report(tr_console *c)
{
    tr_pointer *pointer = &c->pointer;
    if (pointer->has_moved && tr_console_visit(c)->script_reads_moves && !c->build_tool.is_active)
        report_move(c);
    if (pointer->notches != 0)
        tr_visitor_turn_wheel(c->visitor, tr_clamp(pointer->notches, -MOST_NOTCHES_SENT, MOST_NOTCHES_SENT));
    pointer->has_moved = false;
    pointer->notches = 0;
    pointer->report_due = c->now + SHORTEST_REPORT_GAP;
}

static void take_pointer(tr_console *c, const tr_input *input)
{
    tr_pointer *pointer = &c->pointer;
    const tr_panel *window = &c->hud.panel;
    pointer->has_moved |= input->x != pointer->x || input->y != pointer->y;
    pointer->x = input->x;
    pointer->y = input->y;
    pointer->is_inside = input->x >= 0 && input->y >= 0 && input->x < window->width && input->y < window->height;
    if (input->type == TR_INPUT_BUTTON)
        report(c);
    if (input->type == TR_INPUT_BUTTON && input->down && !pointer->button)
        press(c, input->button, input->slop);
    else if (input->type == TR_INPUT_BUTTON && !input->down && input->button == pointer->button)
        release(c);
    else if (input->type == TR_INPUT_DRAG && pointer->button)
        travel(c, input);
}

static void take_wheel(tr_console *c, double notches)
{
    if (c->typing == TR_TYPING_CHAT)
        tr_chat_log_scroll(&c->log, (int)notches);
    else if (tr_console_visit(c)->script_reads_wheel && !c->build_tool.is_active)
        c->pointer.notches += notches;
    else if (tr_console_may_look_around(c))
        tr_viewpoint_zoom(c->viewpoint, c->visitor, notches);
}

void tr_console_point(tr_console *c, const tr_input *input)
{
    if (input->type == TR_INPUT_FOCUS_LOST || input->type == TR_INPUT_POINTER_CANCELLED)
        cancel(c);
    if (input->type == TR_INPUT_POINTER_LEFT || input->type == TR_INPUT_POINTER_CANCELLED)
        c->pointer.is_inside = false;
    else if (input->type == TR_INPUT_WHEEL)
        take_wheel(c, input->dy);
    else if (input->type != TR_INPUT_FOCUS_LOST)
        take_pointer(c, input);
}

static tr_cursor cursor_over(const tr_console *c, tr_node node)
{
    tr_view view = tr_viewpoint_view(c->viewpoint, c->visitor);
    if (!node || c->build_tool.is_active)
        return TR_ARROW_CURSOR;
    if (tr_console_would_grab(c, node))
        return TR_GRAB_CURSOR;
    bool is_clickable = tr_script_names(c->visitor, CLICKS, node) || tr_script_hears_any(c->visitor, CLICKS, node);
    return is_clickable && !tr_is_backdrop(tr_visitor_world(c->visitor), &view, node) ? TR_HAND_CURSOR
                                                                                      : TR_ARROW_CURSOR;
}

tr_cursor tr_console_cursor(const tr_console *c)
{
    if (c->pointer.has_grabbed && tr_console_grabbed_object(c))
        return TR_GRABBING_CURSOR;
    bool is_on_control = c->controls.press.control.node || tr_controls_item(c, c->controls.hovered);
    return is_on_control ? TR_HAND_CURSOR : c->pointer.cursor;
}

static void hover(tr_console *c)
{
    bool is_building = c->build_tool.is_active, hovers = tr_console_visit(c)->script_reads_hover && !is_building;
    bool looks = hovers || is_building || takes_presses(c);
    tr_hit hit = looks ? pick(c, PRESSES | TR_HEARS_HOVER) : (tr_hit){TR_WORLD};
    const tr_button *button = c->pointer.is_inside ? tr_hud_button_at(&c->hud, c->pointer.x, c->pointer.y) : NULL;
    bool is_live = button && (button->action || button->choice || button->item >= 0);
    c->pointer.cursor = is_live ? TR_HAND_CURSOR : cursor_over(c, hit.node);
    c->pointed_build = is_building ? build_at(c, hit) : TR_WORLD;
    tr_pointer_hover(&c->pointer, c->visitor, hovers ? hit : (tr_hit){TR_WORLD});
}

void tr_console_follow_pointer(tr_console *c)
{
    tr_pointer *pointer = &c->pointer;
    if (tr_world_get_settings(tr_visitor_world(c->visitor))->locks_view)
        c->viewpoint->orbit = (tr_orbit){0};
    if (pointer->is_handled && tr_pointer_is_resting(pointer, c->now))
        tr_pointer_announce(pointer, c->visitor);
    tr_console_carry_object(c);
    if (c->now >= pointer->report_due)
        report(c);
    if (c->now >= c->hover_due && !(pointer->button && pointer->is_dragging)) {
        c->hover_due = c->now + HOVER_PERIOD;
        hover(c);
    }
}
