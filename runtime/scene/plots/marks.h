/* The marks that stand for a plot's samples: paths, arrows, bars and surfaces. They are clipped to the unit box of its
 * axes, and lie in that box's coordinates, which tr_axes_fraction gives. On 2D axes their z is 0. */
#pragma once

#include "asset/geometry.h"
#include "scene/plots/axes.h"
#include "scene/plots/plot.h"

/* From a number to a colour, without the plot's opacity. It has no padding, so that it can be hashed. */
typedef struct {
    tr_interval range; /* the numbers at its two ends */
    tr_interval part;  /* of the colour map, that they span */
    tr_color plain, background;
    int colormap, is_categorical;
    int column;  /* whose numbers they are; TR_COLUMN_DX for the lengths of a field's vectors */
    int is_used; /* or else every mark is `plain` */
} tr_color_scale;

/* For a plot that has samples. */
tr_color_scale tr_plot_color_scale(const tr_world *world, tr_node node, const tr_axes_map *map);

/* A number that is missing is grey. */
tr_color tr_scale_color(const tr_color_scale *scale, double value);

/* All that marks are made from. The pointers are borrowed until the world next changes. */
typedef struct {
    const tr_plot *plot;
    tr_samples *samples; /* as tr_plot_shown gives them */
    tr_axes_map map;
    tr_color_scale colors;
    double drawn;
    int rank, group_size; /* among the plots whose bars stand side by side with its own */
} tr_plot_view;

/* False unless it is a plot that has samples, and a part of some axes. */
bool tr_plot_view_of(const tr_world *world, tr_node node, tr_plot_view *view);

typedef enum { TR_PATH_MARKS, TR_ARROW_MARKS, TR_DOT_MARKS, TR_BAR_MARKS, TR_SURFACE_MARKS } tr_mark_type;

tr_mark_type tr_mark_type_of(const tr_plot_view *view);

tr_vec3 tr_mark_place(const tr_plot_view *view, size_t row);
tr_color tr_mark_color(const tr_plot_view *view, size_t row);

/* -drawn brings in rows one after another: how many have begun, and how much of one shows. */
size_t tr_drawn_rows(const tr_plot_view *view);
double tr_drawn_share(const tr_plot_view *view, size_t row);

/* Allows for rounding, so that data at the end of a range is in it. */
#define TR_UNIT_BOX_SLACK 1e-9

static inline bool tr_in_unit_box(tr_vec3 place)
{
    const double reach = 0.5 + TR_UNIT_BOX_SLACK;
    return fabs(place.x - 0.5) <= reach && fabs(place.y - 0.5) <= reach && fabs(place.z - 0.5) <= reach;
}

/* Polylines, with a point that is not finite between them. Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_vec3) points;
    TR_ARRAY(tr_color) colors; /* one for each point */
    size_t rows;               /* how many of the samples are in it */
    size_t column_start;       /* the first of the points that tr_path_extend may yet merge */
} tr_path;

void tr_path_clear(tr_path *path);
void tr_path_free(tr_path *path);

/* Adds the part of a segment that is in the unit box, as a continuation if the path ends where that begins. Returns
 * whether there was any. */
bool tr_path_add_segment(tr_path *path, const tr_vec3 ends[2], const tr_color colors[2]);

/* Joins on the rows that it lacks. Points too close together to tell apart are merged. It ignores -drawn. */
void tr_path_extend(tr_path *path, const tr_plot_view *view);

/* Adds two points for each arrow of a field, its tail and its tip, and no gaps. */
void tr_make_arrows(const tr_plot_view *view, tr_path *arrows);

typedef struct {
    tr_box box;
    tr_color color;
} tr_bar;

typedef TR_ARRAY(tr_bar) tr_bars;

/* In 3D, or where there are too many to tell apart, those in one place are merged into the furthest from 0. */
void tr_make_bars(const tr_plot_view *view, tr_bars *bars);

/* The caller releases these. Their vertices are white unless the colour scale is used. */
tr_geometry *tr_bars_geometry(const tr_plot_view *view, const tr_bars *bars);
tr_geometry *tr_surface_geometry(const tr_plot_view *view);

/* Adds a surface's -grid lines. */
void tr_make_surface_grid(const tr_plot_view *view, tr_path *lines);

/* From the unit box to the plot's own frame. Unlike tr_axes_unit_box, it does not flatten space. */
tr_affine tr_marks_frame(const tr_plot_view *view);

/* Round all that it draws with -drawn 1, in its own frame. Empty for an object that draws no plot in the world. */
tr_box tr_plot_bounds(const tr_world *world, tr_node node);
