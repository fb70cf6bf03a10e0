/* Plots. A plot is a part of its axes, and holds samples in the coordinates of their data. */
#pragma once

#include "scene/plots/colormap.h"
#include "scene/plots/samples.h"
#include "scene/value.h"

enum { TR_MAX_SAMPLING = 100000, TR_MAX_GRID_LINES = 200 };

/* The choices of -as. */
typedef enum { TR_AS_DOTS, TR_AS_LINE, TR_AS_BARS } tr_plot_style;

typedef struct {
    double width, dash[2]; /* at the offsets that they have in a tr_line, whose properties they are too */
    double grid, sampling, parameter_range[2], blend;
    tr_text formula;
    int style, colormap;
    tr_samples *samples; /* or NULL */
    tr_samples *start;   /* what a morph to `samples` starts from, or NULL */
    tr_samples *mixed;   /* a cache: the morph at `blend` */
} tr_plot;

/* A plot with no samples, as a part of `axes`, in the first colour of the palette that its other plots lack. TR_WORLD
 * past the limit. */
tr_node tr_plot_create(tr_world *world, tr_node axes, tr_error *err);

/* Borrowed, or NULL for an object of another kind. */
const tr_plot *tr_node_plot(const tr_world *world, tr_node node);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_plots(const tr_world *world);

/* Takes references to both, either of which may be NULL. The plot shows `samples`, or with a `start` that matches them
 * the mix of the two that its -blend gives. The journal gets TR_SAMPLES_BIT. */
void tr_plot_set_samples(tr_world *world, tr_node node, tr_samples *start, tr_samples *samples);

/* What it shows just now, or NULL. Borrowed until the world next changes. */
tr_samples *tr_plot_shown(const tr_world *world, tr_node node);

bool tr_plot_has_bars(const tr_plot *plot);

/* How far apart bars stand along that axis, in the data's units. */
double tr_bar_spacing(const tr_samples *samples, int axis);

/* The data that `auto` ranges should hold: both ends of a morph, and bars down to 0. On an axis in which it has no say,
 * `min` is above `max`. */
tr_box tr_plot_data_extent(const tr_world *world, tr_node node);

/* Its -colormap, or viridis if it has none and its samples have numbers to colour by. */
tr_colormap tr_plot_colormap(const tr_plot *plot);

/* The diameter in screen units of a dot whose size column holds `size`. Its area is in proportion to that. */
double tr_plot_dot_width(const tr_plot *plot, const tr_samples *samples, double size);

/* Its -color, with its -opacity in the alpha. */
tr_color tr_plot_color(const tr_world *world, tr_node node);
