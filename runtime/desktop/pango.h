/* Text shaped and drawn by Pango and Cairo. */
#pragma once

#include "render/typesetter.h"

const tr_typesetter *tr_pango_typesetter(void);

/* Sets each of `size` + 1 flags to whether a character, as a reader sees one, begins or ends at that byte of some
 * well-formed UTF-8. A letter with its accents is one, and so is a flag or a family of emoji. */
void tr_find_character_breaks(const char *text, size_t size, bool *breaks);
