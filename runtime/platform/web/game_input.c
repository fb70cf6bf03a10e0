#include "platform/web/game_input.h"

#include "ui/game/gamepad.h"
#include "ui/game/key_help.h"

static double number_of(const tr_json *object, const char *key)
{
    double number = 0;
    tr_json_number(object, key, &number);
    return number;
}

static tr_stick stick_of(const tr_json *object, const char *key)
{
    const tr_json *stick = tr_json_member(object, key, TR_JSON_OBJECT);
    return stick ? tr_stick_clamped(number_of(stick, "x"), number_of(stick, "y")) : (tr_stick){0};
}

static void tilt_stick(tr_console *c, const tr_json *message)
{
    int side = tr_place_of_name(TR_STICK_NAMES, tr_json_text(message, "side"));
    if (side < TR_STICK_COUNT)
        c->keypad.touch_sticks[side] = stick_of(message, "tilt");
    if (side == TR_LEFT_STICK)
        c->keypad.is_at_rim = tr_json_flag(message, "isAtRim");
}

/* A button that says what the script does with a key must not also do what Troupe would. */
static void press_key(tr_console *c, const tr_json *message)
{
    const char *name = tr_json_text(message, "key"), *key = name ? tr_key_name(tr_key_by_name(name)) : NULL;
    c->active_at = c->now;
    if (key)
        tr_keypad_press(&c->keypad, c->visitor, key, tr_json_flag(message, "down"));
}

static void take_gamepads(tr_console *c, const tr_json *message)
{
    const tr_json *pads = tr_json_member(message, "pads", TR_JSON_ARRAY);
    tr_gamepad all = {0};
    for (size_t i = 0; pads && i < pads->members.count; i++) {
        const tr_json *pad = &pads->members.items[i];
        unsigned buttons = (unsigned)tr_clamp(number_of(pad, "buttons"), 0, (1 << TR_PAD_BUTTONS) - 1);
        all = tr_gamepads_merged(all, (tr_gamepad){buttons, {stick_of(pad, "left"), stick_of(pad, "right")}});
    }
    tr_console_take_gamepad(c, all, c->now);
}

static void move_locked_pointer(tr_console *c, const tr_json *message)
{
    tr_input motion = {TR_INPUT_HOVER, .dx = number_of(message, "dx"), .dy = number_of(message, "dy")};
    if (tr_console_locks_pointer(c))
        tr_console_take(c, &motion, NULL, c->now);
}

static void press_locked_pointer(tr_console *c, const tr_json *message)
{
    double button = number_of(message, "button");
    if (tr_console_locks_pointer(c) && button >= TR_LEFT_BUTTON && button <= TR_RIGHT_BUTTON)
        tr_console_take(c, &(tr_input){TR_INPUT_BUTTON, .down = tr_json_flag(message, "down"), .button = (int)button},
                        NULL, c->now);
}

static void free_pointer(tr_console *c, const tr_json *message)
{
    tr_console_free_pointer(c, tr_json_flag(message, "wasRefused"));
}

bool tr_web_take_game_input(tr_console *c, const tr_json *message)
{
    static const char *const events[] = {"stick", "key", "gamepads", "motion", "button", "freed", NULL};
    static void (*const handlers[])(tr_console *, const tr_json *) = {
        tilt_stick, press_key, take_gamepads, move_locked_pointer, press_locked_pointer, free_pointer};
    int event = tr_place_of_name(events, tr_json_text(message, "event"));
    if (events[event])
        handlers[event](c, message);
    return events[event];
}

/* Frees the lines. */
static void put_lines(tr_buffer *out, const char *name, tr_key_lines lines)
{
    tr_json_open(out, name, '[');
    TR_EACH (line, lines) {
        tr_json_open(out, NULL, '{');
        tr_json_put_text(out, "cap", line->cap);
        tr_json_put_text(out, "text", line->text);
        if (line->stick < TR_STICK_COUNT)
            tr_json_put_text(out, "stick", TR_STICK_NAMES[line->stick]);
        else
            tr_json_put_text(out, "key", tr_key_name(line->key));
        tr_json_close(out, '}');
    }
    tr_json_close(out, ']');
    tr_key_lines_free(&lines);
}

void tr_web_put_game_input(const tr_web_visit *v, tr_buffer *out)
{
    const tr_visit *visit = tr_console_visit(v->console);
    tr_json_open(out, "game", '{');
    put_lines(out, "help", tr_key_help(visit));
    put_lines(out, "buttons", tr_key_buttons(visit));
    tr_json_put_flag(out, "needsKeyboard", tr_needs_keyboard(visit));
    for (int side = 0; side < TR_STICK_COUNT; side++)
        tr_json_put_flag(out, TR_STICK_NAMES[side], visit->input.sticks[side]);
    tr_json_close(out, '}');
}

void tr_web_put_pointer_lock(const tr_web_visit *v, tr_buffer *out)
{
    tr_json_put_flag(out, "locksPointer", tr_console_locks_pointer(v->console));
}
