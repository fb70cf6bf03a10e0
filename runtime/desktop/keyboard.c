#include "desktop/keyboard.h"

#include <X11/XKBlib.h>
#include <string.h>

enum { KEYCODES = 256 };

struct tr_keyboard {
    Display *display;
    char positions[KEYCODES][XkbKeyNameLength];
    bool held[KEYCODES];
};

static void read_positions(tr_keyboard *keyboard)
{
    XkbDescPtr map = XkbGetMap(keyboard->display, 0, XkbUseCoreKbd);
    if (!map)
        return;
    if (XkbGetNames(keyboard->display, XkbKeyNamesMask, map) == Success && map->names->keys)
        for (int code = map->min_key_code; code <= map->max_key_code; code++)
            memcpy(keyboard->positions[code], map->names->keys[code].name, XkbKeyNameLength);
    XkbFreeKeyboard(map, 0, True);
}

tr_keyboard *tr_keyboard_open(Display *owner, Window window)
{
    Display *display = XOpenDisplay(DisplayString(owner));
    if (!display)
        return NULL;
    const long keys = KeyPressMask | KeyReleaseMask;
    XWindowAttributes attributes;
    XGetWindowAttributes(owner, window, &attributes);
    XSelectInput(owner, window, attributes.your_event_mask & ~keys);
    XSync(owner, False);

    tr_keyboard *keyboard = TR_NEW(tr_keyboard);
    keyboard->display = display;
    XkbSetDetectableAutoRepeat(display, True, NULL);
    read_positions(keyboard);
    XSelectInput(display, window, keys | FocusChangeMask);
    XSync(display, False);
    return keyboard;
}

void tr_keyboard_close(tr_keyboard *keyboard)
{
    XCloseDisplay(keyboard->display);
    free(keyboard);
}

int tr_keyboard_descriptor(const tr_keyboard *keyboard)
{
    return ConnectionNumber(keyboard->display);
}

static void read_key(tr_keyboard *keyboard, const XKeyEvent *event, tr_inputs *inputs)
{
    unsigned code = event->keycode % KEYCODES;
    tr_input input = {.type = TR_INPUT_KEY, .down = event->type == KeyPress};
    if (keyboard->held[code] == input.down)
        return;
    keyboard->held[code] = input.down;
    memcpy(input.position, keyboard->positions[code], XkbKeyNameLength);
    TR_PUSH(*inputs, input);
}

void tr_keyboard_read(tr_keyboard *keyboard, tr_inputs *inputs)
{
    while (XPending(keyboard->display)) {
        XEvent event;
        XNextEvent(keyboard->display, &event);
        if (event.type == KeyPress || event.type == KeyRelease) {
            read_key(keyboard, &event.xkey, inputs);
        } else if (event.type == FocusOut) {
            memset(keyboard->held, 0, sizeof keyboard->held);
            TR_PUSH(*inputs, (tr_input){.type = TR_INPUT_FOCUS_LOST});
        }
    }
}
