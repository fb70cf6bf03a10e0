#include "ui/game/mouse_look.h"

#include "ui/console_state.h"

#include <string.h>

/* It does not depend on the window's size, so that a hand's habits hold. */
static const double DEGREES_PER_PIXEL = 0.15;

/* In ems: from the crosshair's middle to the near and far end of each arm. */
static const double CROSSHAIR_GAP = 0.2, CROSSHAIR_REACH = 0.65;

static bool may_lock(const tr_console *c)
{
    const tr_visit *visit = tr_console_visit(c);
    return visit->options.mouse_look && visit->presence == TR_PRESENT && !c->typing && !c->question.is_open &&
           !c->link && !c->shows_help && !c->build_tool.is_active;
}

/* An input of that type at the pixel under the crosshair. */
static tr_input at_crosshair(const tr_console *c, tr_input_type type)
{
    tr_area picture = tr_panel_layout(&c->hud.panel).picture;
    return (tr_input){type, .x = picture.x + picture.width / 2 - 0.5, .y = picture.y + picture.height / 2 - 0.5};
}

void tr_console_free_pointer(tr_console *c, bool was_refused)
{
    if (c->mouse_look.is_locked)
        tr_console_point(c, &(tr_input){TR_INPUT_POINTER_CANCELLED});
    c->mouse_look = (tr_mouse_look){.was_refused = was_refused};
}

static void turn(tr_console *c, double dx, double dy)
{
    if (tr_console_may_look_around(c))
        tr_viewpoint_turn(c->viewpoint, c->visitor, DEGREES_PER_PIXEL * dx, DEGREES_PER_PIXEL * dy);
    /* Only a press that holds an object becomes a drag. Any other is a click, however far the view turns. */
    tr_input motion = at_crosshair(c, c->pointer.has_grabbed ? TR_INPUT_DRAG : TR_INPUT_HOVER);
    motion.dx = dx;
    motion.dy = dy;
    tr_console_point(c, &motion);
    c->pointer.has_moved = true;
}

static void click(tr_console *c, int button, bool down)
{
    tr_input input = at_crosshair(c, TR_INPUT_BUTTON);
    input.button = button;
    input.down = down;
    tr_console_point(c, &input);
    /* There is no need to wait and see whether it is meant to look around. */
    if (down && c->pointer.button == button && !c->pointer.has_grabbed)
        tr_pointer_announce(&c->pointer, c->visitor);
}

bool tr_mouse_look_take(tr_console *c, const tr_input *input, const char *key)
{
    if (!c->mouse_look.is_locked)
        return false;
    bool is_escape = input->type == TR_INPUT_KEY && input->down && key && strcmp(key, "escape") == 0;
    bool is_motion = input->type == TR_INPUT_HOVER || input->type == TR_INPUT_DRAG;
    c->mouse_look.was_refused &= !is_motion;
    if (is_escape || input->type == TR_INPUT_FOCUS_LOST)
        tr_console_free_pointer(c, false);
    else if (is_motion)
        turn(c, input->dx, input->dy);
    else if (input->type == TR_INPUT_BUTTON)
        click(c, input->button, input->down);
    else if (input->type == TR_INPUT_WHEEL)
        tr_console_point(c, input);
    else
        return input->type == TR_INPUT_POINTER_LEFT || input->type == TR_INPUT_POINTER_CANCELLED;
    return input->type != TR_INPUT_FOCUS_LOST;
}

/* Troupe's buttons, and the script's texts and pictures that take clicks, keep them. A finger has some slop. */
static bool is_mouse_on_world(const tr_console *c, const tr_input *input)
{
    unsigned presses = TR_HEARS_DOWN | TR_HEARS_UP | TR_HEARS_DRAG;
    if (input->slop > 0 || c->pointer.button || tr_hud_button_at(&c->hud, input->x, input->y))
        return false;
    tr_node node = tr_pick_on_screen(&c->hud.panel, c->visitor, presses, input->x + 0.5, input->y + 0.5).node;
    return !node || !tr_node_is_on_screen(tr_visitor_world(c->visitor), node);
}

/* It locks on release: until then, X has the pointer grabbed for the press. */
bool tr_mouse_look_take_click(tr_console *c, const tr_input *input)
{
    tr_mouse_look *look = &c->mouse_look;
    if (input->type != TR_INPUT_BUTTON || input->button != TR_LEFT_BUTTON || !(input->down || look->is_pressed))
        return false;
    look->is_pressed = input->down && may_lock(c) && is_mouse_on_world(c, input);
    if (input->down)
        return look->is_pressed && !look->was_refused;
    if (look->was_refused)
        tr_console_point(c, input);
    look->is_locked = may_lock(c);
    if (look->is_locked && !look->was_refused)
        tr_console_report(c, "Esc frees the pointer", false);
    return true;
}

void tr_mouse_look_update(tr_console *c)
{
    if (c->mouse_look.is_locked && !may_lock(c)) {
        tr_console_free_pointer(c, false);
    } else if (c->mouse_look.is_locked) {
        tr_input rest = at_crosshair(c, TR_INPUT_HOVER);
        tr_console_point(c, &rest);
    }
}

bool tr_console_locks_pointer(const tr_console *c)
{
    return c->mouse_look.is_locked;
}

static void draw_arms(tr_hud *hud, double x, double y, double outline, tr_color color)
{
    double half = tr_max(round(hud->em / 16), 1) + outline, near = round(CROSSHAIR_GAP * hud->em) + 1 - outline,
           far = round(CROSSHAIR_REACH * hud->em) + outline;
    const tr_area arms[] = {{x - far, y - half, far - near, 2 * half},
                            {x + near, y - half, far - near, 2 * half},
                            {x - half, y - far, 2 * half, far - near},
                            {x - half, y + near, 2 * half, far - near}};
    for (size_t i = 0; i < TR_COUNT(arms); i++)
        tr_panel_rounded_rectangle(&hud->panel, arms[i], 0, 0, color);
}

/* Those who aim with a finger or a gamepad need it too, so it does not wait for the lock. */
void tr_draw_crosshair(tr_console *c)
{
    if (!may_lock(c))
        return;
    tr_hud *hud = &c->hud;
    tr_input middle = at_crosshair(c, TR_INPUT_HOVER);
    double x = round(middle.x + 0.5), y = round(middle.y + 0.5);
    bool is_on_target = c->mouse_look.is_locked && c->pointer.cursor != TR_ARROW_CURSOR;
    draw_arms(hud, x, y, 1, tr_faded(TR_DARK_INK, 0.7));
    draw_arms(hud, x, y, 0, is_on_target ? TR_ACCENT : TR_INK);
    if (!c->mouse_look.is_locked && !c->mouse_look.was_refused && c->pointer.is_inside && !c->pointer.button)
        tr_hud_tag(hud, x, y + 1.5 * hud->em, "Click to look with the mouse", TR_INK, 1);
}
