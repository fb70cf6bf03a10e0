/* Circles of confusion, and the accumulation buffer's jittered views (Haeberli and Akeley). */
#include "render/effects/lens.h"

static const double SENSOR_HEIGHT = 0.024, GOLDEN_ANGLE = 2.399963229728653;

/* Multisampling already spans the pixel, so a whole pixel of jitter would soften the picture. */
static const double JITTER_PIXELS = 0.7;

double tr_lens_radius(const tr_view *view)
{
    double focal_length = SENSOR_HEIGHT / 2 / tr_view_slope(view);
    return view->aperture > 0 ? focal_length / tr_max(view->aperture, 1e-3) / 2 : 0;
}

double tr_blur_radius(const tr_view *view, double depth)
{
    return view->aperture > 0 ? tr_lens_radius(view) * (depth / view->focus - 1) / tr_view_height_at(view, depth) : 0;
}

static double halton(int index, int base)
{
    double sum = 0;
    for (double unit = 1.0 / base; index; index /= base, unit /= base)
        sum += index % base * unit;
    return sum;
}

/* A move of that many pixels, of which the first is none. */
static double jitter(int index, int base)
{
    return remainder(halton(index, base), 1) * JITTER_PIXELS;
}

tr_view tr_sample_view(const tr_view *view, int rows, int sample, int count)
{
    int index = count - 1 - sample;
    tr_view seen = *view;
    if (index <= 0)
        return seen;
    /* The radius must not follow the index, which is also the sample's moment. */
    double radius = tr_lens_radius(view) * sqrt(halton(index, 5)), pixel = tr_view_height_at(view, 1) / rows;
    const double on_lens[] = {radius * cos(index * GOLDEN_ANGLE), radius * sin(index * GOLDEN_ANGLE)};
    tr_vec3 *axes[] = {&seen.axes.side, &seen.axes.up};
    for (int i = 0; i < 2; i++) {
        double shift = jitter(index, 2 + i) * pixel, shear = radius > 0 ? on_lens[i] / view->focus : 0;
        seen.eye = tr_add_scaled(seen.eye, *axes[i], on_lens[i] + (view->height > 0 ? shift : 0));
        *axes[i] = tr_add_scaled(*axes[i], view->axes.forward, shear + (view->height > 0 ? 0 : shift));
    }
    return seen;
}
