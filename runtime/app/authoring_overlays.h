/* The author's overlays, which lie over the console's and see input first: the message window, the inspector, and
 * pausing. Times are real seconds. */
#pragma once

#include "platform/linux/window.h"
#include "ui/authoring/inspector.h"

/* Set `hud` and `inspector`; the rest starts zeroed. With no messages in the inspector, it can only look. */
typedef struct {
    tr_hud hud;
    tr_inspector inspector;
    bool shows_messages, shows_inspector;
    bool is_held_up; /* by a run that has not waited for a long time */
    double copied_until;
} tr_authoring_overlays;

/* False for input that is for the console. `key` is as for tr_console_take. */
bool tr_authoring_overlays_take(tr_authoring_overlays *overlays, tr_window *window, const tr_input *input,
                                const char *key, double now);

void tr_authoring_overlays_lay_out(tr_authoring_overlays *overlays, const tr_view *view, int width, int height,
                                   double now);
