/* The one window of a process, through freeglut. */
#pragma once

#include "base/error.h"
#include "desktop/input.h"

typedef struct tr_window tr_window;

/* Whether there is a display to open one on. It stays connected: a bare X server restarts when its last client
 * leaves, and would refuse the window meanwhile. */
bool tr_check_display(tr_error *err);

/* Makes its OpenGL context current. NULL on failure. */
tr_window *tr_window_open(int width, int height, const char *title, tr_error *err);
void tr_window_close(tr_window *window);

void tr_window_get_size(const tr_window *window, int *width, int *height);
void tr_window_resize(tr_window *window, int width, int height);
void tr_window_set_title(tr_window *window, const char *title);
void tr_window_swap(tr_window *window);

/* Sleeps until there is input, for at most that long. The result is borrowed until the next call. */
const tr_inputs *tr_window_wait(tr_window *window, double seconds);
