/* The viewer's own way of looking round a scene. It bends the view and leaves the world's camera alone, so the
 * story stays as the script tells it. */
#pragma once

#include "scene/view.h"

/* Zeroed leaves the view as it is. */
typedef struct {
    double yaw, pitch; /* degrees */
    double zoom;       /* notches inwards */
    double pivot;      /* how far ahead of the camera it turns about; 0 until first used */
} tr_orbit;

/* Each takes the view as it is before bending. `dx` and `dy` are shares of the window's height. */
void tr_orbit_drag(tr_orbit *orbit, const tr_world *world, tr_view view, double dx, double dy);
void tr_orbit_zoom(tr_orbit *orbit, const tr_world *world, tr_view view, double notches);

tr_view tr_orbit_view(const tr_orbit *orbit, tr_view view);
