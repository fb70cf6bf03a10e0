#include "ui/game/gamepad.h"

#include "net/visitor/player_input.h"
#include "ui/console_state.h"

#include <string.h>

/* A stick at rest is seldom quite centred, and a worn one does not reach its rim. */
static const double DEAD_ZONE = 0.2, FULL_TILT = 0.95;

/* In degrees a second, at full tilt. */
static const double TURNING_SPEED = 180, TILTING_SPEED = 110;

/* What a button does for a walker, and in a question. */
static const struct {
    const char *key;
    tr_control control;
    tr_text_edit edit;
} BUTTONS[] = {{"pad-a", TR_CONTROL_JUMP, TR_TEXT_EDIT_SUBMIT},    {"pad-b", TR_CONTROL_SINK, TR_TEXT_EDIT_CANCEL},
               {"pad-up", TR_CONTROL_FORWARD, TR_TEXT_EDIT_OLDER}, {"pad-down", TR_CONTROL_BACK, TR_TEXT_EDIT_NEWER},
               {"pad-left", TR_CONTROL_LEFT, TR_TEXT_EDIT_LEFT},   {"pad-right", TR_CONTROL_RIGHT, TR_TEXT_EDIT_RIGHT}};

tr_gamepad tr_gamepads_merged(tr_gamepad a, tr_gamepad b)
{
    a.buttons |= b.buttons;
    for (int side = 0; side < TR_STICK_COUNT; side++)
        if (hypot(b.sticks[side].x, b.sticks[side].y) > hypot(a.sticks[side].x, a.sticks[side].y))
            a.sticks[side] = b.sticks[side];
    return a;
}

/* A scaled radial dead zone: the direction is kept, and the tilt rises smoothly from its edge. */
static tr_stick past_dead_zone(tr_stick stick)
{
    double length = hypot(stick.x, stick.y);
    if (!(length > DEAD_ZONE))
        return (tr_stick){0};
    double scale = (length - DEAD_ZONE) / (FULL_TILT - DEAD_ZONE) / length;
    return tr_stick_clamped(stick.x * scale, stick.y * scale);
}

/* A window's question takes edits, not keys. Without this, only a keyboard could get out of it. */
static bool work_question(tr_console *c, const char *key)
{
    bool is_asked = c->question.is_open && (!c->typing || c->typing == TR_TYPING_ANSWER);
    for (size_t i = 0; is_asked && i < TR_COUNT(BUTTONS); i++)
        if (strcmp(BUTTONS[i].key, key) == 0) {
            tr_console_begin_typing(c, TR_TYPING_ANSWER);
            tr_console_take(c, &(tr_input){TR_INPUT_EDIT, .edit = BUTTONS[i].edit}, NULL, c->now);
            return true;
        }
    return false;
}

static void press(tr_console *c, const char *key, bool down)
{
    if (!down || !work_question(c, key))
        tr_console_take(c, &(tr_input){TR_INPUT_KEY, .down = down}, key, c->now);
}

void tr_console_take_gamepad(tr_console *c, tr_gamepad gamepad, double now)
{
    unsigned changed = gamepad.buttons ^ c->keypad.pad_buttons;
    bool has_focus = isinf(c->unfocused_at);
    c->now = now;
    c->keypad.pad_buttons = gamepad.buttons;
    for (int button = 0; has_focus && button < TR_PAD_BUTTONS; button++)
        if (changed >> button & 1)
            press(c, tr_key_name(tr_key_of_pad_button(button)), gamepad.buttons >> button & 1);
    for (int side = 0; side < TR_STICK_COUNT; side++)
        c->keypad.pad_sticks[side] = has_focus ? past_dead_zone(gamepad.sticks[side]) : (tr_stick){0};
}

void tr_console_follow_sticks(tr_console *c, double seconds)
{
    const tr_visit *visit = tr_console_visit(c);
    const tr_stick sticks[] = {tr_keypad_stick(&c->keypad, TR_LEFT_STICK), tr_keypad_stick(&c->keypad, TR_RIGHT_STICK)};
    tr_visitor_tilt_sticks(c->visitor, sticks, c->now);
    /* The square of the tilt leaves room for fine aim near the middle. */
    tr_stick look = sticks[TR_RIGHT_STICK];
    double share = hypot(look.x, look.y) * seconds;
    if (share > 0 && tr_console_may_look_around(c) && (visit->walks || !visit->input.sticks[TR_RIGHT_STICK]))
        tr_viewpoint_turn(c->viewpoint, c->visitor, TURNING_SPEED * look.x * share, -TILTING_SPEED * look.y * share);
}

void tr_read_gamepad_controls(const tr_keypad *keypad, double counts[TR_CONTROL_COUNT])
{
    for (size_t i = 0; i < TR_COUNT(BUTTONS); i++)
        counts[BUTTONS[i].control] += tr_keypad_was_down(keypad, BUTTONS[i].key);
    counts[TR_CONTROL_RUN] += tr_keypad_was_down(keypad, "pad-ls");
}
