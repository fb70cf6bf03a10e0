/* A page's sticks, gamepads, buttons for the script's keys, and pointer lock. */
#pragma once

#include "platform/web/visit.h"

/* Carries out a message from page/touch.js, page/gamepads.js or page/pointer_lock.js, by its `event`. */
bool tr_web_take_game_input(tr_console *console, const tr_json *message);

/* The members of the state that those read. */
void tr_web_put_game_input(const tr_web_visit *visit, tr_buffer *out);
void tr_web_put_pointer_lock(const tr_web_visit *visit, tr_buffer *out);
