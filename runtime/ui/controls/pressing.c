/* The pointer on controls and panels. A mouse moves a slider from the moment that it is pressed. A finger in a panel
 * that can scroll first shows, by the way it moves, whether it means to slide or to scroll. */
#include "net/visitor/control_changes.h"
#include "scene/components/control.h"
#include "ui/console_state.h"

#include <string.h>

/* In pixels, at the controls' usual scale. */
static const double WHEEL_NOTCH = 44;

static const tr_screen_layout *layout_of(const tr_console *c)
{
    return &c->hud.panel.screen->layout;
}

/* One that they may work; or NULL. */
static const tr_screen_item *control_at(const tr_console *c, double x, double y, int *option)
{
    const tr_screen_item *item = tr_screen_item_at(layout_of(c), x, y, option);
    return item && tr_controls_item(c, item->node) && tr_visitor_may_work(c->visitor, item->node) ? item : NULL;
}

static void hover(tr_console *c, double x, double y)
{
    tr_controls *controls = &c->controls;
    int option = 0;
    const tr_screen_item *item = control_at(c, x, y, &option);
    controls->hovered = item ? item->node : TR_WORLD;
    if (!controls->open_list || (controls->hovered == controls->open_list && option))
        controls->option = item ? option : 0;
}

static void slide(tr_console *c, double x)
{
    tr_control_press *press = &c->controls.press;
    const tr_screen_item *item = tr_controls_item(c, press->control.node);
    press->is_sliding = true;
    if (!item || item->track.width <= 0)
        return;
    double share = tr_clamp((x + press->thumb_shift - item->track.x) / item->track.width, 0, 1);
    char *value = tr_slider_value_at(tr_node_control(tr_visitor_world(c->visitor), item->node), share);
    if (strcmp(value, tr_controls_value(c, item->node)) != 0)
        tr_controls_set(c, item->node, value);
    free(press->value);
    press->value = value;
}

static void begin(tr_console *c, const tr_input *input)
{
    tr_controls *controls = &c->controls;
    tr_control_press *press = &controls->press;
    int option = 0;
    const tr_screen_item *item = input->button == TR_LEFT_BUTTON ? control_at(c, input->x, input->y, &option) : NULL;
    tr_node node = item ? item->node : TR_WORLD;
    /* A press beside an open list only closes it. */
    if (controls->open_list && node != controls->open_list)
        node = TR_WORLD;
    if (node != controls->focus.control.node || !node)
        tr_focus_clear(c);
    controls->focus.is_shown = false;
    *press =
        (tr_control_press){input->button, press->control,
                           option,        input->slop > 0 ? tr_screen_stack_at(layout_of(c), input->x, input->y) : -1,
                           input->x,      input->y,
                           input->slop,   .is_inside = true};
    tr_control_ref_set(&press->control, tr_visitor_world(c->visitor), node);
    if (!node || press->control.kind != TR_SLIDER_CONTROL)
        return;
    /* A thumb that is taken off centre does not jump. */
    bool is_on_thumb = tr_area_holds(item->thumb, input->x, input->y);
    press->thumb_shift = is_on_thumb ? item->thumb.x + item->thumb.width / 2 - input->x : 0;
    press->is_sliding = press->stack < 0;
    if (press->is_sliding && !is_on_thumb)
        slide(c, input->x);
}

static void click_field(tr_console *c, const tr_screen_item *item, double x, double y)
{
    tr_line_editor *draft = &c->controls.draft;
    bool is_in_box = tr_area_holds(item->box, x, y);
    tr_focus_control(c, item->node, false);
    if (is_in_box && !c->controls.is_mirrored)
        tr_line_place_caret(draft, tr_panel_caret_at(&c->hud.panel, item->node, draft->text, x));
}

/* A mouse that drags through a field's text selects it. A page's own element does that for itself. */
static void select_to(tr_console *c, double x)
{
    tr_control_press *press = &c->controls.press;
    tr_line_editor *draft = &c->controls.draft;
    const tr_screen_item *item = tr_controls_item(c, press->control.node);
    if (!item || press->slop > 0 || c->controls.is_mirrored || !tr_area_holds(item->box, press->x, press->y))
        return;
    if (!press->is_selecting)
        click_field(c, item, press->x, press->y);
    press->is_selecting = true;
    if (c->controls.focus.control.node == item->node)
        tr_line_select_to(draft, tr_panel_caret_at(&c->hud.panel, item->node, draft->text, x));
}

static void move(tr_console *c, double x, double y)
{
    tr_control_press *press = &c->controls.press;
    double across = fabs(x - press->x), down = fabs(y - press->y);
    bool is_slider = press->control.kind == TR_SLIDER_CONTROL;
    if (press->stack >= 0 && !press->is_sliding && !press->is_scrolling && hypot(across, down) > press->slop) {
        press->is_sliding = is_slider && across >= down;
        press->is_scrolling = down > across;
    }
    if (press->is_scrolling) {
        tr_screen_scroll(c->hud.panel.screen, press->stack, press->y - y);
        press->y = y;
    } else if (press->is_sliding && is_slider && (press->value || across > 0)) {
        slide(c, x);
    } else if (press->control.kind == TR_FIELD_CONTROL && (press->is_selecting || across > 0)) {
        select_to(c, x);
    }
    int option = 0;
    const tr_screen_item *item = control_at(c, x, y, &option);
    press->is_inside = item && item->node == press->control.node && option == press->option;
}

static void click(tr_console *c, double x, double y)
{
    tr_controls *controls = &c->controls;
    const tr_control_press *press = &controls->press;
    const tr_screen_item *item = tr_controls_item(c, press->control.node);
    if (!item)
        return;
    if (press->control.kind == TR_SLIDER_CONTROL) {
        if (!press->is_sliding && press->thumb_shift == 0)
            slide(c, x);
    } else if (press->control.kind == TR_FIELD_CONTROL) {
        click_field(c, item, x, y);
    } else {
        tr_controls_activate(c, item->node, press->option);
        /* An open list takes the arrows and Escape, and gives them back as it closes. */
        if (controls->open_list)
            tr_focus_control(c, item->node, false);
        else
            tr_focus_clear(c);
    }
}

/* A text or a picture in a panel takes a click, if the script would hear of it. */
static void click_sign(tr_console *c, double x, double y)
{
    const tr_control_press *press = &c->controls.press;
    unsigned events = TR_HEARS_DOWN | TR_HEARS_UP;
    tr_hit hit = tr_pick_on_screen(&c->hud.panel, c->visitor, events, x, y);
    if (!hit.node || hit.node != tr_pick_on_screen(&c->hud.panel, c->visitor, events, press->x, press->y).node ||
        !tr_node_is_in_panel(tr_visitor_world(c->visitor), hit.node))
        return;
    tr_visitor_mouse(c->visitor, "down", hit.node, hit.point, press->button);
    tr_visitor_mouse(c->visitor, "up", hit.node, hit.point, press->button);
}

static void end(tr_console *c)
{
    tr_control_press *press = &c->controls.press;
    tr_control_ref_set(&press->control, NULL, TR_WORLD);
    free(press->value);
    *press = (tr_control_press){0};
}

static void go_on(tr_console *c, const tr_input *input)
{
    tr_control_press *press = &c->controls.press;
    bool is_release = input->type == TR_INPUT_BUTTON && !input->down && input->button == press->button;
    if (is_release || input->type == TR_INPUT_DRAG || input->type == TR_INPUT_HOVER)
        move(c, input->x, input->y);
    if (is_release && press->is_inside && !press->is_scrolling && !press->is_selecting)
        click(c, input->x, input->y);
    else if (is_release && !press->control.kind && !press->is_scrolling)
        click_sign(c, input->x, input->y);
    if (is_release && press->control.kind == TR_SLIDER_CONTROL && press->slop == 0 && tr_focus_keys_are_free(c) &&
        tr_controls_item(c, press->control.node))
        tr_focus_control(c, press->control.node, false);
    if (is_release || input->type == TR_INPUT_POINTER_CANCELLED) {
        c->controls.hovered = TR_WORLD;
        end(c);
    }
    if (is_release && input->slop == 0)
        hover(c, input->x, input->y);
}

static bool turn_wheel(tr_console *c, double x, double y, double notches)
{
    const tr_screen_layout *layout = layout_of(c);
    int stack = tr_screen_stack_at(layout, x, y);
    if (stack >= 0)
        tr_screen_scroll(c->hud.panel.screen, stack, -notches * WHEEL_NOTCH * layout->scale);
    return tr_screen_covers(layout, x, y);
}

static bool take(tr_console *c, const tr_input *input)
{
    tr_controls *controls = &c->controls;
    if (controls->press.button) {
        go_on(c, input);
        return true;
    }
    if (input->type == TR_INPUT_WHEEL)
        return turn_wheel(c, input->x, input->y, input->dy);
    if (input->type == TR_INPUT_POINTER_LEFT || input->type == TR_INPUT_POINTER_CANCELLED) {
        controls->hovered = TR_WORLD;
        return false;
    }
    bool is_covered = tr_screen_covers(layout_of(c), input->x, input->y);
    if (input->type != TR_INPUT_BUTTON) {
        hover(c, input->x, input->y);
    } else if (input->down && (is_covered || controls->open_list)) {
        begin(c, input);
        return true;
    } else if (input->down) {
        tr_focus_clear(c);
    }
    return is_covered;
}

bool tr_console_point_at_controls(tr_console *c, const tr_input *input)
{
    tr_controls *controls = &c->controls;
    tr_pointer *pointer = &c->pointer;
    if (!c->hud.panel.screen || pointer->button || controls->press.is_on_mirror)
        return false;
    tr_input placed = *input;
    bool has_place = input->type == TR_INPUT_BUTTON || input->type == TR_INPUT_DRAG || input->type == TR_INPUT_HOVER;
    if (!has_place) {
        placed.x = pointer->x;
        placed.y = pointer->y;
    }
    if (input->type == TR_INPUT_FOCUS_LOST)
        placed.type = TR_INPUT_POINTER_CANCELLED;
    /* Troupe's own cards lie over the controls. */
    if (!controls->press.button && tr_hud_button_at(&c->hud, placed.x, placed.y)) {
        if (input->type == TR_INPUT_BUTTON && input->down)
            tr_focus_clear(c);
        controls->hovered = TR_WORLD;
        return false;
    }
    if (!take(c, &placed))
        return false;
    pointer->x = placed.x;
    pointer->y = placed.y;
    pointer->is_inside = false;
    return true;
}

bool tr_console_point_at_mirrors(tr_console *c, const tr_input *input)
{
    tr_control_press *press = &c->controls.press;
    if (press->button && !press->is_on_mirror)
        return false;
    bool is_taken = take(c, input);
    press->is_on_mirror = press->button;
    return is_taken;
}
