/* The page's own elements over a script's controls, which page/mirrors.js makes. */
#pragma once

#include "platform/web/visit.h"

/* Each adds a member of the page's state to an open object; the mirrors, only if they have changed since the last call.
 */
void tr_web_put_mirrors(tr_web_visit *visit, tr_buffer *out);
void tr_web_put_focus(const tr_web_visit *visit, tr_buffer *out);

/* Carries out what was done to a mirror. False if nothing was done. */
bool tr_work_mirror(tr_console *console, const tr_json *message);
