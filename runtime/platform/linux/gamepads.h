/* Gamepads, through SDL's game controller part, which knows where each model has its buttons. SDL brings dozens of
 * libraries with it and is slow to start, so it is loaded only once a joystick is plugged in, on a thread of its own.
 */
#pragma once

#include "ui/game/gamepad.h"

typedef struct tr_gamepads tr_gamepads;

tr_gamepads *tr_gamepads_create(void);
void tr_gamepads_destroy(tr_gamepads *gamepads);

/* Gives each state that they have been in, oldest first, so that a slow frame loses no press. False once all are taken.
 * `now` is in real seconds. */
bool tr_gamepads_next(tr_gamepads *gamepads, double now, tr_gamepad *state);
