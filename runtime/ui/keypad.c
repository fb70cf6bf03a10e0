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
    keypad->stick.ahead = keypad->stick.right = 0;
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
        double ahead = down[TR_CONTROL_FORWARD] - down[TR_CONTROL_BACK] + keypad->stick.ahead;
        double turn = down[TR_CONTROL_TURN_LEFT] - down[TR_CONTROL_TURN_RIGHT];
        keypad->flying &= visit->walk.may_fly;
        viewpoint->yaw = remainder(viewpoint->yaw + turn * TR_TURNING_SPEED * seconds, 360);
        tr_walk_input input = {
            .ahead = tr_clamp(ahead, -1, 1),
            .right = tr_clamp(down[TR_CONTROL_RIGHT] - down[TR_CONTROL_LEFT] + keypad->stick.right, -1, 1),
            .rise = keypad->flying ? down[TR_CONTROL_JUMP] - down[TR_CONTROL_SINK] : 0,
            .yaw = viewpoint->yaw,
            .run = down[TR_CONTROL_RUN] > 0 || keypad->stick.runs,
            .jump = !keypad->flying && down[TR_CONTROL_JUMP] > 0,
            .fly = keypad->flying};
        tr_visitor_steer(visitor, &input);
    }
    keypad->tapped.count = 0;
}
