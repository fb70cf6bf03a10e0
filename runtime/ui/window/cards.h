/* The larger overlays: the palette, questions, links, help, and being turned away. */
#pragma once

#include "ui/console_state.h"

/* The hints of the actions that show in the lists from `first` to `last`, for tr_card_hints. The help and the welcome
 * start with the script's keys. Free them with tr_free_hints. */
tr_hint *tr_action_hints(const tr_console *console, tr_action_list first, tr_action_list last);
void tr_free_hints(tr_hint *hints);

/* Those that return an area return the one that they cover. */
tr_area tr_draw_palette(tr_console *console);
tr_area tr_draw_reply(tr_console *console, tr_area room); /* at its foot */
void tr_draw_fault(tr_console *console);
void tr_draw_link(tr_console *console);
void tr_draw_help(tr_console *console);
void tr_draw_absence(tr_console *console);

/* choices.c: a page of the question's choices, no taller than that. */
void tr_draw_choices(tr_console *console, tr_card *card, double height);
