/* In a picture of many samples, the world's texts are drawn once, over the mean, and so stay sharp. One that is seen
 * through something translucent cannot be, and is drawn in each sample like any other thing. */
#pragma once

#include "render/mesh/draw_list.h"
#include "render/overlay/overlay.h"
#include "render/projection.h"

/* Texts nearer than this are seen through nothing. It is clear of every text, since they move between samples. */
double tr_sharp_text_reach(const tr_projection *projection, const tr_draw_list *list, const tr_overlay *quads);

/* Whether the run is a text, or the plate behind one, within that reach. */
bool tr_is_sharp_text(const tr_quad_run *run, double reach);
