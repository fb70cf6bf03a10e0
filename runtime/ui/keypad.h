/* The keys that are held and the sticks that are tilted: they steer the avatar, and the script hears of them too. */
#pragma once

#include "ui/viewpoint.h"

/* What a held key may steer. ui/actions.c gives each its keys. */
typedef enum {
    TR_NO_CONTROL,
    TR_CONTROL_FORWARD,
    TR_CONTROL_BACK,
    TR_CONTROL_LEFT,
    TR_CONTROL_RIGHT,
    TR_CONTROL_TURN_LEFT,
    TR_CONTROL_TURN_RIGHT,
    TR_CONTROL_RUN,
    TR_CONTROL_JUMP,
    TR_CONTROL_SINK,
    TR_CONTROL_COUNT
} tr_control;

/* Zeroed has none held. */
typedef struct {
    TR_ARRAY(const char *) held, tapped; /* the names are borrowed for good */
    bool flying;
    tr_stick touch_sticks[TR_STICK_COUNT], pad_sticks[TR_STICK_COUNT];
    bool is_at_rim;       /* the left stick of a touch screen is, which runs */
    unsigned pad_buttons; /* as the gamepads last were, whether or not their presses were heard */
} tr_keypad;

void tr_keypad_free(tr_keypad *keypad);

void tr_keypad_press(tr_keypad *keypad, tr_visitor *visitor, const char *key, bool down);
void tr_keypad_release_all(tr_keypad *keypad, tr_visitor *visitor);
bool tr_keypad_holds(const tr_keypad *keypad, const char *key);

/* Whether any key is held or any stick is tilted. */
bool tr_keypad_is_in_use(const tr_keypad *keypad);

/* The sum of the touch screen's and the gamepads'. */
tr_stick tr_keypad_stick(const tr_keypad *keypad, tr_stick_side side);

/* Whether it is held, or was tapped since the last step. */
bool tr_keypad_was_down(const tr_keypad *keypad, const char *key);

/* Before each step of the world, `seconds` after the previous one. `down` counts the keys of each control. */
void tr_keypad_steer(tr_keypad *keypad, const double down[TR_CONTROL_COUNT], tr_visitor *visitor,
                     tr_viewpoint *viewpoint, double seconds);
