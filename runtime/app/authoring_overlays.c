/* Passes keys and the pointer to the author's overlays, and lays them out. */
#include "app/authoring_overlays.h"

#include <stdio.h>
#include <string.h>

static const double NOTICE_TIME = 2;

static void copy_command(tr_authoring_overlays *o, tr_window *window, double now)
{
    char *command = tr_inspector_command(&o->inspector);
    if (command) {
        tr_window_copy(window, command);
        o->copied_until = now + NOTICE_TIME;
    }
    free(command);
}

static void take_key(tr_authoring_overlays *o, tr_window *window, const char *key, double now)
{
    tr_messages *messages = o->inspector.messages;
    if (messages && strcmp(key, "f4") == 0) {
        o->shows_messages = !o->shows_messages;
    } else if (strcmp(key, "f5") == 0) {
        o->shows_inspector = !o->shows_inspector;
        tr_inspector_let_go(&o->inspector);
    } else if (messages && strcmp(key, "f6") == 0) {
        messages->is_paused = !messages->is_paused;
        messages->steps = 0;
    } else if (messages && strcmp(key, "f7") == 0) {
        messages->steps += messages->is_paused;
        messages->is_paused = true;
    } else if (strcmp(key, "f8") == 0) {
        copy_command(o, window, now);
    }
}

static bool take_pointer(tr_authoring_overlays *o, tr_window *window, const tr_input *input, double now)
{
    bool is_press = input->type == TR_INPUT_BUTTON && input->down, was_held = o->inspector.pointer.button;
    const tr_button *button = is_press ? tr_hud_button_at(&o->hud, input->x, input->y) : NULL;
    if (button && button->action && input->button == TR_LEFT_BUTTON)
        take_key(o, window, button->action, now);
    else if (!button && o->shows_inspector)
        tr_inspector_take(&o->inspector, &o->hud, input);
    return button || was_held || o->inspector.pointer.button;
}

static bool take_typing(tr_authoring_overlays *o, const tr_input *input)
{
    if (input->type == TR_INPUT_WHEEL)
        tr_messages_scroll(o->inspector.messages, (int)input->dy);
    else if (input->type == TR_INPUT_EDIT && input->edit == TR_TEXT_EDIT_CANCEL)
        o->shows_messages = false;
    else
        tr_messages_type(o->inspector.messages, input);
    return true;
}

bool tr_authoring_overlays_take(tr_authoring_overlays *o, tr_window *window, const tr_input *input, const char *key,
                                double now)
{
    if (input->type == TR_INPUT_BUTTON || input->type == TR_INPUT_DRAG)
        return take_pointer(o, window, input, now);
    if (input->type == TR_INPUT_TEXT || input->type == TR_INPUT_EDIT || input->type == TR_INPUT_WHEEL)
        return o->shows_messages && take_typing(o, input);
    if (!key || !input->down)
        return false;
    /* Escape would otherwise close the window. The script hears the other keys too. */
    bool leaves_inspector = o->shows_inspector && strcmp(key, "escape") == 0;
    take_key(o, window, leaves_inspector ? "f5" : key, now);
    return leaves_inspector || o->shows_messages;
}

static void draw_notice(tr_authoring_overlays *o, double now)
{
    tr_hud *hud = &o->hud;
    const tr_messages *messages = o->inspector.messages;
    double x = o->shows_inspector ? hud->panel.width / 2 - 10 * hud->em : hud->panel.width / 2;
    double y = hud->margin + 3 * hud->em; /* below a script's own title or score */
    char paused[96];
    snprintf(paused, sizeof paused, "Paused at %.3f s · F6 plays · F7 steps",
             tr_world_time(tr_visitor_world(o->inspector.visitor)));
    if (o->is_held_up)
        tr_hud_tag(hud, x, y, "The script is busy · Esc stops it", TR_BAD, 1);
    else if (now < o->copied_until)
        tr_hud_tag(hud, x, y, "Copied the command that puts it there", TR_GOOD, 1);
    else if (messages && messages->is_paused)
        tr_hud_tag(hud, x, y, paused, TR_ACCENT, 1);
}

void tr_authoring_overlays_lay_out(tr_authoring_overlays *o, const tr_view *view, int width, int height, double now)
{
    tr_hud_begin(&o->hud, width, height);
    tr_inspector_draw_outline(&o->inspector, &o->hud, view);
    double foot = o->shows_messages ? tr_messages_draw(o->inspector.messages, &o->hud).y : height;
    if (o->shows_inspector)
        tr_inspector_draw_card(&o->inspector, &o->hud, foot - o->hud.margin);
    draw_notice(o, now);
}
