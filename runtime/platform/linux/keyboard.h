/* Keys by position, and typed text, straight from X. freeglut reports only Latin-1 characters, which change with
 * layout and Shift. */
#pragma once

#include "ui/input.h"

#include <X11/Xlib.h>

typedef struct tr_keyboard tr_keyboard;

/* Takes the window's key events from the connection that made it. NULL if a second connection is refused. */
tr_keyboard *tr_keyboard_open(Display *owner, Window window);
void tr_keyboard_close(tr_keyboard *keyboard);

/* The keyboard's own connection. Its events are to be given to tr_keyboard_read. */
Display *tr_keyboard_display(const tr_keyboard *keyboard);

/* While typing, keys give texts and edits, and those that were already held give nothing. */
void tr_keyboard_set_typing(tr_keyboard *keyboard, bool typing);
void tr_keyboard_set_caret(tr_keyboard *keyboard, int x, int y);

/* False if the event is no input. A held key repeats only while typing. A text is borrowed until the next call. */
bool tr_keyboard_read(tr_keyboard *keyboard, XEvent *event, tr_input *input);

/* Puts it on the clipboard, for as long as the keyboard is open and is read. */
void tr_keyboard_copy(tr_keyboard *keyboard, const char *text);

/* The text that is selected anywhere on the display. Borrowed until the keyboard is next read. */
const char *tr_keyboard_selected_text(tr_keyboard *keyboard);
