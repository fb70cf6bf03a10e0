/* Pointer lock for a window. The pointer is grabbed and hidden, and is put back in the middle before it can reach an
 * edge. Xwayland knows this pattern, and turns it into a Wayland lock. */
#pragma once

#include "ui/input.h"

#include <X11/Xlib.h>

/* Zeroed is free. */
typedef struct {
    bool is_locked;
    Display *display;
    Window window;
    int middle_x, middle_y;
    int x, y;        /* where the latest motion left it */
    bool is_warping; /* it has been sent to the middle, and the motion that says so has yet to come */
} tr_pointer_lock;

/* False if another program has the pointer. */
bool tr_pointer_lock_set(tr_pointer_lock *lock, Display *display, Window window, bool locks);

/* The input for a motion to that pixel while it is locked. */
tr_input tr_pointer_lock_move(tr_pointer_lock *lock, int x, int y);
