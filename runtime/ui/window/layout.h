/* Where the console's overlays go in the window. */
#pragma once

#include "ui/console.h"

/* For a window of that size, which shows that view. Borrowed until the next call. */
const tr_hud *tr_console_lay_out(tr_console *console, const tr_view *view, int width, int height, double now);
