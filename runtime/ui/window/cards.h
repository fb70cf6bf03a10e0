/* The larger overlays: the palette, questions, links, help, and being turned away. */
#pragma once

#include "ui/console_state.h"

/* The first two return the area that they cover. */
tr_area tr_draw_palette(tr_console *console);
tr_area tr_draw_reply(tr_console *console, double foot);
void tr_draw_fault(tr_console *console);
void tr_draw_link(tr_console *console);
void tr_draw_help(tr_console *console);
void tr_draw_absence(tr_console *console);
