/* Putting decoded text into the one form that Assimp reads well. All work in place. */
#pragma once

#include "base/text.h"

/* A word such as `-1,5` gets a point. `1,5,2` and `1.0,2.0` stay, since those may be lists. */
void tr_normalise_decimal_commas(tr_buffer *text);

/* Also turns tabs to spaces, trims each line, drops empty ones and ends the last. */
void tr_normalise_lines(tr_buffer *text);
