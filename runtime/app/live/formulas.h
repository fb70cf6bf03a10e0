/* Which formulas a live page carries as outlines, and whether it needs MathJax for others. */
#pragma once

#include "app/live/piece.h"

/* Notes a formula that the script has asked for. */
void tr_piece_note_formula(tr_piece *piece, const char *tex);

/* Once the piece has all its scripts. `script` has been played, and sets the formulas. */
void tr_piece_add_formulas(tr_piece *piece, tr_script *script);
