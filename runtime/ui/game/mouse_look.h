/* Mouse look: a click locks the pointer, the mouse then turns the view, and clicks go to what is under a crosshair. The
 * console says when the pointer should be locked, and the platform does it. */
#pragma once

#include "ui/console.h"

/* Zeroed is a free pointer. */
typedef struct {
    bool is_locked;
    bool is_pressed;  /* the click that will lock it has begun */
    bool was_refused; /* the platform did not lock it when last asked, so clicks are the world's too */
} tr_mouse_look;

/* Takes Escape and the pointer's input while the pointer is locked; a motion is then its `dx` and `dy`. False for
 * anything else. */
bool tr_mouse_look_take(tr_console *console, const tr_input *input, const char *key);

/* For a pointer's input that no control has taken. True if it is part of the click that locks the pointer. */
bool tr_mouse_look_take_click(tr_console *console, const tr_input *input);

/* Frees the pointer if anything has come up that needs it. */
void tr_mouse_look_update(tr_console *console);

bool tr_console_locks_pointer(const tr_console *console);

/* The platform has freed the pointer, or has refused to lock it. */
void tr_console_free_pointer(tr_console *console, bool was_refused);

void tr_draw_crosshair(tr_console *console);
