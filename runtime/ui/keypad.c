/* Tracks the keys that are held, and turns the controls into the avatar's input. */
#include "ui/keypad.h"

#include <string.h>

void tr_keypad_free(tr_keypad *keypad)
{
    free(keypad->held.items);
    free(keypad->tapped.items);
}

static size_t place_of(const char *const *names, size_t count, const char *key)
{
    size_t place = 0;
    while (place < count && strcmp(names[place], key) != 0)
        place++;
    return place;
}

bool tr_keypad_holds(const tr_keypad *keypad, const char *key)
{
    return place_of(keypad->held.items, keypad->held.count, key) < keypad->held.count;
}

static bool was_tapped(const tr_keypad *keypad, const char *key)
{
    return place_of(keypad->tapped.items, keypad->tapped.count, key) < keypad->tapped.count;
}

void tr_keypad_press(tr_keypad *keypad, tr_visitor *visitor, const char *key, bool down)
{
    size_t place = place_of(keypad->held.items, keypad->held.count, key);
    if (down == (place < keypad->held.count))
        return;
    if (down)
        TR_PUSH(keypad->held, key);
    else
        keypad->held.items[place] = keypad->held.items[--keypad->held.count];
    if (down && !was_tapped(keypad, key))
        TR_PUSH(keypad->tapped, key);
    tr_visitor_key(visitor, key, down);
}

void tr_keypad_release_all(tr_keypad *keypad, tr_visitor *visitor)
{
    while (keypad->held.count)
        tr_keypad_press(keypad, visitor, keypad->held.items[0], false);
    keypad->tapped.count = 0;
    for (int side = 0; side < TR_STICK_COUNT; side++)
        keypad->touch_sticks[side] = keypad->pad_sticks[side] = (tr_stick){0};
    keypad->is_at_rim = false;
}

tr_stick tr_keypad_stick(const tr_keypad *keypad, tr_stick_side side)
{
    tr_stick touch = keypad->touch_sticks[side], pad = keypad->pad_sticks[side];
    return tr_stick_clamped(touch.x + pad.x, touch.y + pad.y);
}

bool tr_keypad_is_in_use(const tr_keypad *keypad)
{
    return keypad->held.count || tr_stick_is_tilted(tr_keypad_stick(keypad, TR_LEFT_STICK)) ||
           tr_stick_is_tilted(tr_keypad_stick(keypad, TR_RIGHT_STICK));
}

bool tr_keypad_was_down(const tr_keypad *keypad, const char *key)
{
    return tr_keypad_holds(keypad, key) || was_tapped(keypad, key);
}

void tr_keypad_steer(tr_keypad *keypad, const double down[TR_CONTROL_COUNT], tr_visitor *visitor,
                     tr_viewpoint *viewpoint, double seconds)
{
    const tr_visit *visit = tr_visitor_state(visitor);
    if (visit->walks) {
        tr_stick stick = tr_keypad_stick(keypad, TR_LEFT_STICK);
        double ahead = down[TR_CONTROL_FORWARD] - down[TR_CONTROL_BACK] + stick.y;
        double turn = down[TR_CONTROL_TURN_LEFT] - down[TR_CONTROL_TURN_RIGHT];
        keypad->flying &= visit->walk.may_fly;
        viewpoint->yaw = remainder(viewpoint->yaw + turn * TR_TURNING_SPEED * seconds, 360);
        tr_walk_input input = {.ahead = tr_clamp(ahead, -1, 1),
                               .right = tr_clamp(down[TR_CONTROL_RIGHT] - down[TR_CONTROL_LEFT] + stick.x, -1, 1),
                               .rise = keypad->flying ? down[TR_CONTROL_JUMP] - down[TR_CONTROL_SINK] : 0,
                               .yaw = viewpoint->yaw,
                               .run = down[TR_CONTROL_RUN] > 0 || keypad->is_at_rim,
                               .jump = !keypad->flying && down[TR_CONTROL_JUMP] > 0,
                               .fly = keypad->flying};
        tr_visitor_steer(visitor, &input);
    }
    keypad->tapped.count = 0;
}
