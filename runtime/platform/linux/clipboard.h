/* Text that is copied or selected, to and from other programs. */
#pragma once

#include "base/text.h"

#include <X11/Xlib.h>

enum { TR_LONGEST_PASTE = 16384 };

/* Replaces the text with the start of the selection of that name, or with nothing. It waits up to two seconds for the
 * selection's owner, so that keys pressed after a paste also come after it. */
void tr_clipboard_read(Display *display, const char *selection, tr_buffer *text);

/* Answers a program that pastes from a selection of ours, which holds that text. */
void tr_clipboard_serve(const XSelectionRequestEvent *request, const char *text);
