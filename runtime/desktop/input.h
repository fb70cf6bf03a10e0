/* What the user does to a window. */
#pragma once

#include "base/memory.h"

typedef enum {
    TR_INPUT_KEY,
    TR_INPUT_FOCUS_LOST,
    TR_INPUT_DRAG,
    TR_INPUT_WHEEL,
    TR_INPUT_REDRAW,
    TR_INPUT_CLOSE
} tr_input_type;

typedef struct {
    tr_input_type type;
    char position[8]; /* a key's, by its XKB name */
    bool down;
    double dx, dy; /* pixels of a drag; in `dy`, notches of the wheel away from the user */
} tr_input;

typedef TR_ARRAY(tr_input) tr_inputs;
