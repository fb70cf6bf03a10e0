/* Showing the world at a moment between the last frame and this one. */
#pragma once

#include "scene/world.h"

/* Makes the world remember the pose that each moved object began the frame with. */
void tr_blend_enable(tr_world *world);

/* Whether anything moved or faded in this frame. */
bool tr_blend_has_motion(const tr_world *world);

/* Puts what moved `share` of the way along its move, unnoticed by the journal. Until tr_blend_end the world may only
 * be read. A move much longer than the one before it is a jump, and is not blended. A `share` below 0
 * extrapolates. */
void tr_blend_begin(tr_world *world, double share);
void tr_blend_end(tr_world *world);

/* Gives it this pose until tr_blend_end, unnoticed by the journal. */
void tr_blend_show_as(tr_world *world, tr_node node, const tr_pose *pose);

/* The moment being shown: the world's time, or while blending a little before it. */
double tr_blend_time(const tr_world *world);
