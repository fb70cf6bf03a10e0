/* Getting a walker out of a solid that was put where it stood. */
#pragma once

#include "character/walk_probe.h"

/* If it is buried in any of those surveyed, moves the feet to a free place close by that lies beyond no other solid.
 * True if it looked for one, which spoils the survey. */
bool escape_solid(tr_surroundings *near, tr_vec3 *feet);
