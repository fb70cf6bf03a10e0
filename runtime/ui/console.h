/* All that a visitor does through the window, and the overlays that show it. Someone who runs a script that has no use
 * for any of it sees none, and has only the orbit and Escape. Times are real seconds. */
#pragma once

#include "ui/hud.h"
#include "ui/input.h"
#include "ui/viewpoint.h"

typedef struct tr_console tr_console;

/* Borrows the visitor and the viewpoint, and takes over the panel. `is_hosted` if there may be other people. */
tr_console *tr_console_create(tr_visitor *visitor, tr_viewpoint *viewpoint, tr_panel panel, bool is_hosted, double now);
void tr_console_destroy(tr_console *console);

/* `key` is the lasting name of a TR_INPUT_KEY's key, or NULL if it has none. */
void tr_console_take(tr_console *console, const tr_input *input, const char *key, double now);

/* Steer before each step of the world, `seconds` after the previous one, and update after it. */
void tr_console_steer(tr_console *console, double seconds);
void tr_console_update(tr_console *console, double now);

/* The keyboard is being taken for something else. */
void tr_console_release_keys(tr_console *console);

/* The visitor has been moved to another world, where the old handles mean other things. */
void tr_console_forget_world(tr_console *console);

/* Differs whenever the last layout or the preview does. */
uint64_t tr_console_digest(const tr_console *console);

/* What is about to be built; NULL if nothing is. */
const tr_world *tr_console_preview(const tr_console *console);

tr_cursor tr_console_cursor(const tr_console *console);
bool tr_console_is_typing(const tr_console *console);
bool tr_console_wants_to_close(const tr_console *console);
