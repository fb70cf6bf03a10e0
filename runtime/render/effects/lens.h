/* The thin lens of a camera with a full-frame sensor. */
#pragma once

#include "scene/view.h"

/* In metres; 0 for a pinhole. An orthographic view takes the lens that its field of view would have. */
double tr_lens_radius(const tr_view *view);

/* The radius of the circle of confusion at that depth, as a share of the picture's height. It is negative in front of
 * the focus. */
double tr_blur_radius(const tr_view *view, double depth);

/* The view for one of `count` samples of a picture with that many rows: from another point of the lens, and shifted
 * within the pixel. Its axes are sheared, which makes an off-axis projection that keeps the plane of focus still. The
 * last sample is the view itself. */
tr_view tr_sample_view(const tr_view *view, int rows, int sample, int count);
