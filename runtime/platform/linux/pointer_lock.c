#include "platform/linux/pointer_lock.h"

#include <stdlib.h>

static Cursor create_blank_cursor(Display *display, Window window)
{
    XColor black = {0};
    Pixmap clear = XCreateBitmapFromData(display, window, (char[]){0}, 1, 1);
    Cursor cursor = XCreatePixmapCursor(display, clear, clear, &black, &black, 0, 0);
    XFreePixmap(display, clear);
    return cursor;
}

static void find_middle(tr_pointer_lock *lock)
{
    XWindowAttributes attributes = {0};
    XGetWindowAttributes(lock->display, lock->window, &attributes);
    lock->middle_x = attributes.width / 2;
    lock->middle_y = attributes.height / 2;
}

static void warp(tr_pointer_lock *lock)
{
    find_middle(lock);
    XWarpPointer(lock->display, None, lock->window, 0, 0, 0, 0, lock->middle_x, lock->middle_y);
    XFlush(lock->display);
    lock->is_warping = true;
}

bool tr_pointer_lock_set(tr_pointer_lock *lock, Display *display, Window window, bool locks)
{
    if (locks == lock->is_locked)
        return true;
    *lock = (tr_pointer_lock){.display = display, .window = window, .x = -1};
    if (!locks) {
        XUngrabPointer(display, CurrentTime);
        XFlush(display);
        return true;
    }
    Cursor blank = create_blank_cursor(display, window);
    lock->is_locked = XGrabPointer(display, window, False, ButtonPressMask | ButtonReleaseMask | PointerMotionMask,
                                   GrabModeAsync, GrabModeAsync, window, blank, CurrentTime) == GrabSuccess;
    XFreeCursor(display, blank);
    if (lock->is_locked)
        warp(lock);
    return lock->is_locked;
}

/* Motions that were on their way before a warp still count from the old place, so none is lost or counted twice. */
tr_input tr_pointer_lock_move(tr_pointer_lock *lock, int x, int y)
{
    bool is_warp = lock->is_warping && x == lock->middle_x && y == lock->middle_y, counts = !is_warp && lock->x >= 0;
    tr_input motion = {TR_INPUT_HOVER, .x = x, .y = y, .dx = counts ? x - lock->x : 0, .dy = counts ? y - lock->y : 0};
    lock->is_warping &= !is_warp;
    lock->x = x;
    lock->y = y;
    if (!lock->is_warping &&
        (abs(x - lock->middle_x) > lock->middle_x / 8 || abs(y - lock->middle_y) > lock->middle_y / 8))
        warp(lock);
    return motion;
}
