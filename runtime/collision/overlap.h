/* Overlap tests between objects as they stand, by their oriented boxes. */
#pragma once

#include "scene/world.h"

/* One object, or all that carry a tag, without a list of them. */
typedef struct {
    tr_node node;
    const char *tag; /* borrowed; NULL for the one object */
} tr_selection;

/* Whether a shown shape or body in any of the first objects meets one in any of the others. Its cost follows the
 * smaller of the two. */
bool tr_selections_overlap(const tr_world *world, tr_selection these, tr_selection those);
