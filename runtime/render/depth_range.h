/* Moves the near plane out as far as it can, where the lens's own would make distant faces z-fight. */
#pragma once

#include "render/mesh/draw_list.h"
#include "render/overlay/overlay.h"
#include "render/renderer.h"

/* About how far the eye is from the nearest ground. It changes smoothly as the eye moves. */
double tr_altitude(const tr_world *world, tr_vec3 eye);

/* A near plane, no nearer than the view's, that cuts nothing more away. */
double tr_furthest_near_plane(const tr_world *world, const tr_shot *shot, const tr_draw_list *list,
                              const tr_overlay *overlay);
