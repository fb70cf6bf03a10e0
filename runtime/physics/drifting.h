/* What currents and the wind do to objects that are not rigid bodies. */
#pragma once

#include "scene/world.h"

/* Once a frame: carries them for that long, and lifts those that are -afloat to the waves as they now stand. */
void tr_world_drift(tr_world *world, double seconds);
