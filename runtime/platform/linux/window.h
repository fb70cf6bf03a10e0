/* The one window of a process, through freeglut. */
#pragma once

#include "base/error.h"
#include "ui/input.h"

typedef struct tr_window tr_window;

/* Whether there is a display to open one on. It stays connected: a bare X server restarts when its last client
 * leaves, and would refuse the window meanwhile. `advice` is what to do without one, or NULL for a script's. */
bool tr_check_display(const char *advice, tr_error *err);

/* Makes its OpenGL context current. NULL on failure. */
tr_window *tr_window_open(int width, int height, const char *title, tr_error *err);
void tr_window_close(tr_window *window);

void tr_window_get_size(const tr_window *window, int *width, int *height);
void tr_window_resize(tr_window *window, int width, int height);
void tr_window_set_title(tr_window *window, const char *title);
void tr_window_set_cursor(tr_window *window, tr_cursor cursor);
void tr_window_swap(tr_window *window);

/* A locked pointer is unseen and cannot leave, and its motions have a `dx` and `dy`. False if the display refuses. */
bool tr_window_lock_pointer(tr_window *window, bool locks);

/* Sleeps until there is input, for at most that long. */
void tr_window_wait(tr_window *window, double seconds);

/* False once all that has arrived is taken. They come one at a time, since any may begin or end typing. A text is
 * borrowed until the next call. */
bool tr_window_next_input(tr_window *window, tr_input *input);

/* While typing, keys give texts and edits, and the middle button pastes. */
void tr_window_set_typing(tr_window *window, bool typing);

/* To the clipboard, for as long as the window is open. */
void tr_window_copy(tr_window *window, const char *text);

/* Where an input method should show its choices. */
void tr_window_set_caret(tr_window *window, int x, int y);
