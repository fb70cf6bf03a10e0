/* The objects in view that a visitor could use with a mouse, for the keyboard focus to visit. */
#pragma once

#include "ui/console_state.h"

enum { TR_MOST_FOCUS_STOPS = 200 };

/* Fills `found` with the nearest of them: texts and pictures on the screen in reading order, and then the world's
 * objects from left to right, with those that the script singles out before the rest. Some may be hidden behind others.
 */
void tr_find_usable(const tr_console *console, tr_nodes *found);

/* Around it in the picture. False if it is gone, not shown, or out of view. */
bool tr_usable_area(const tr_console *console, const tr_view *view, tr_node object, tr_area *area);

/* What a click on it would hit; TR_WORLD if it is out of view, or hidden behind something else. */
tr_hit tr_usable_hit(const tr_console *console, tr_node object);

/* Its label, its text, its name or its tag, on one line; or else what kind of thing it is. The caller frees it. */
char *tr_usable_name(const tr_world *world, tr_node object);
