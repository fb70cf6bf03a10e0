/* Passes keys and the pointer to the author's overlays, and lays them out. */
#include "app/studio.h"

#include <stdio.h>
#include <string.h>

static const double NOTICE_TIME = 2;

static void copy_command(tr_studio *s, tr_window *window, double now)
{
    char *command = tr_inspector_command(&s->inspector);
    if (command) {
        tr_window_copy(window, command);
        s->copied_until = now + NOTICE_TIME;
    }
    free(command);
}

static void take_key(tr_studio *s, tr_window *window, const char *key, double now)
{
    tr_messages *messages = s->inspector.messages;
    if (messages && strcmp(key, "f4") == 0) {
        s->shows_messages = !s->shows_messages;
    } else if (strcmp(key, "f5") == 0) {
        s->shows_inspector = !s->shows_inspector;
        tr_inspector_let_go(&s->inspector);
    } else if (messages && strcmp(key, "f6") == 0) {
        messages->is_paused = !messages->is_paused;
        messages->steps = 0;
    } else if (messages && strcmp(key, "f7") == 0) {
        messages->steps += messages->is_paused;
        messages->is_paused = true;
    } else if (strcmp(key, "f8") == 0) {
        copy_command(s, window, now);
    }
}

static bool take_pointer(tr_studio *s, tr_window *window, const tr_input *input, double now)
{
    bool is_press = input->type == TR_INPUT_BUTTON && input->down, was_held = s->inspector.pointer.button;
    const tr_button *button = is_press ? tr_hud_button_at(&s->hud, input->x, input->y) : NULL;
    if (button && button->action && input->button == TR_LEFT_BUTTON)
        take_key(s, window, button->action, now);
    else if (!button && s->shows_inspector)
        tr_inspector_take(&s->inspector, &s->hud, input);
    return button || was_held || s->inspector.pointer.button;
}

static bool take_typing(tr_studio *s, const tr_input *input)
{
    if (input->type == TR_INPUT_WHEEL)
        tr_messages_scroll(s->inspector.messages, (int)input->dy);
    else if (input->type == TR_INPUT_EDIT && input->edit == TR_TEXT_EDIT_CANCEL)
        s->shows_messages = false;
    else
        tr_messages_type(s->inspector.messages, input);
    return true;
}

bool tr_studio_take(tr_studio *s, tr_window *window, const tr_input *input, const char *key, double now)
{
    if (input->type == TR_INPUT_BUTTON || input->type == TR_INPUT_DRAG)
        return take_pointer(s, window, input, now);
    if (input->type == TR_INPUT_TEXT || input->type == TR_INPUT_EDIT || input->type == TR_INPUT_WHEEL)
        return s->shows_messages && take_typing(s, input);
    if (!key || !input->down)
        return false;
    /* Escape would otherwise close the window. The script hears the other keys too. */
    bool leaves_inspector = s->shows_inspector && strcmp(key, "escape") == 0;
    take_key(s, window, leaves_inspector ? "f5" : key, now);
    return leaves_inspector || s->shows_messages;
}

static void draw_notice(tr_studio *s, double now)
{
    tr_hud *hud = &s->hud;
    const tr_messages *messages = s->inspector.messages;
    double x = s->shows_inspector ? hud->panel.width / 2 - 10 * hud->em : hud->panel.width / 2;
    double y = hud->margin + 3 * hud->em; /* below a script's own title or score */
    char paused[96];
    snprintf(paused, sizeof paused, "Paused at %.3f s · F6 plays · F7 steps",
             tr_world_time(tr_visitor_world(s->inspector.visitor)));
    if (s->is_held_up)
        tr_hud_tag(hud, x, y, "The script is busy · Esc stops it", TR_BAD, 1);
    else if (now < s->copied_until)
        tr_hud_tag(hud, x, y, "Copied the command that puts it there", TR_GOOD, 1);
    else if (messages && messages->is_paused)
        tr_hud_tag(hud, x, y, paused, TR_ACCENT, 1);
}

void tr_studio_lay_out(tr_studio *s, const tr_view *view, int width, int height, double now)
{
    tr_hud_begin(&s->hud, width, height);
    tr_inspector_draw_outline(&s->inspector, &s->hud, view);
    double foot = s->shows_messages ? tr_messages_draw(s->inspector.messages, &s->hud).y : height;
    if (s->shows_inspector)
        tr_inspector_draw_card(&s->inspector, &s->hud, foot - s->hud.margin);
    draw_notice(s, now);
}
