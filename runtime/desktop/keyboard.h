/* Keys by position, straight from X. freeglut reports only Latin-1 characters, which change with layout and Shift. */
#pragma once

#include "desktop/input.h"

#include <X11/Xlib.h>

typedef struct tr_keyboard tr_keyboard;

/* Takes the window's key events from the connection that made it. NULL if a second connection is refused. */
tr_keyboard *tr_keyboard_open(Display *owner, Window window);
void tr_keyboard_close(tr_keyboard *keyboard);

/* Readable when there is something for tr_keyboard_read. */
int tr_keyboard_descriptor(const tr_keyboard *keyboard);

/* Appends what has arrived, without the repeats of a held key. */
void tr_keyboard_read(tr_keyboard *keyboard, tr_inputs *inputs);
