/* Turns keys into text in any writing system: through the input method that XMODIFIERS names, or else with Xlib's own
 * compose and dead keys. */
#pragma once

#include "base/text.h"

#include <X11/Xlib.h>

/* Set `display` and `window`. It must then stay where it is. */
typedef struct {
    Display *display;
    Window window;
    XIM method;
    XIC context;
    XPoint caret;
} tr_input_method;

/* It connects at the first focus, so that those who never type never depend on it. Losing the focus drops whatever
 * was half composed. */
void tr_input_method_focus(tr_input_method *method, bool focused);
void tr_input_method_close(tr_input_method *method);

/* Where in the window it should show its choices. */
void tr_input_method_set_caret(tr_input_method *method, int x, int y);

/* For a key press that XFilterEvent let through. Replaces the text, and returns the key's symbol or NoSymbol. */
KeySym tr_input_method_look_up(tr_input_method *method, XKeyEvent *event, tr_buffer *text);
