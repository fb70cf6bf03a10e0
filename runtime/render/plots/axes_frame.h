/* Where axes, and so their plots, are drawn. */
#pragma once

#include "render/screen/layout.h"

/* From the axes' frame to the world's or, if they are on the screen, to the screen's units as its overlay has them,
 * with z toward the viewer. False if they are on the screen and the layout has no place for them. */
bool tr_axes_drawing_frame(const tr_world *world, const tr_screen_layout *layout, tr_node axes, tr_affine *frame);
