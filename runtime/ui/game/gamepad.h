/* Gamepads. Their buttons are keys, and their sticks add to a touch screen's. */
#pragma once

#include "ui/console.h"
#include "ui/keypad.h"

/* All of a visitor's gamepads as one. Zeroed is at rest, or none. */
typedef struct {
    unsigned buttons;                /* a bit for each that is down, numbered as for tr_key_of_pad_button */
    tr_stick sticks[TR_STICK_COUNT]; /* as the device gives them, with y up */
} tr_gamepad;

/* A button is down if it is in either, and each stick is the one that is tilted further. */
tr_gamepad tr_gamepads_merged(tr_gamepad a, tr_gamepad b);

/* Whenever it changes. It is not heard while another window has the keyboard. */
void tr_console_take_gamepad(tr_console *console, tr_gamepad gamepad, double now);

/* Before each step, `seconds` after the previous one: the right stick turns the view, and the script is told of both.
 */
void tr_console_follow_sticks(tr_console *console, double seconds);

/* Adds the buttons that walk, run and jump to the counts of tr_read_controls. */
void tr_read_gamepad_controls(const tr_keypad *keypad, double counts[TR_CONTROL_COUNT]);
