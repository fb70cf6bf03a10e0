/* Alpha testing for picking: where a picture or a texture draws nothing. */
#pragma once

#include "scene/world.h"

/* `u` and `v` go from 0 to 1, from the top left. A text is never clear. */
bool tr_sign_is_clear_at(const tr_world *world, tr_node sign, double u, double v);

/* At those barycentric coordinates in the triangle of the shape's mesh that has those three vertices, which the viewer
 * sees clockwise or not. A back face that is culled is clear too, if the texture has clear pixels to see it through. */
bool tr_shape_is_clear_at(const tr_world *world, tr_node shape, const uint32_t vertices[3], const double weights[3],
                          bool is_clockwise);
