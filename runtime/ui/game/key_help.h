/* What a visitor is shown of the script's keys: the lines of the help, and a touch screen's buttons. */
#pragma once

#include "net/visitor/visitor.h"

/* More would cover the game, and the on-screen keyboard has the rest. */
enum { TR_MOST_KEY_BUTTONS = 12 };

typedef struct {
    char *cap, *text;
    tr_key key;          /* that its button presses */
    tr_stick_side stick; /* that it explains, in place of having a button; else TR_STICK_COUNT */
} tr_key_line;

typedef TR_ARRAY(tr_key_line) tr_key_lines;

/* One for each text that DescribeKey has given, and for each stick that the script reads and has no text for. A text
 * that is shared by opposite keys of such a stick is that stick's. */
tr_key_lines tr_key_help(const tr_visit *visit);

/* The described keys or, for a script that describes none, those that it is likely to want. */
tr_key_lines tr_key_buttons(const tr_visit *visit);

void tr_key_lines_free(tr_key_lines *lines);

bool tr_describes_keys(const tr_visit *visit);

/* Whether the script may want keys that have no button. */
bool tr_needs_keyboard(const tr_visit *visit);
