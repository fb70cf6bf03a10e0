/* Filling the holes in a grid of heights. */
#pragma once

#include "asset/elevation.h"

/* Replaces each NaN, by smooth interpolation from the samples around. False if there are none. */
bool tr_fill_voids(tr_elevation *grid);
