/* Axes: their ranges, and the mapping from data to their own frame that all their plots share. They are a sign, so they
 * stand in the world or on the screen. Like lines, they are not in the spatial index, so nothing collides with them. */
#pragma once

#include "scene/components/text_metrics.h"
#include "scene/plots/samples.h"
#include "scene/plots/ticks.h"

/* -x, -y and -z are each kept as the vector {from, to, step}. These two stand for words. */
#define TR_AUTO_RANGE ((tr_vec3){0, 0, 0})
#define TR_NO_RANGE ((tr_vec3){0, 0, -1})

#define TR_MAX_AXIS_VALUE 1e100

enum { TR_MAX_TITLE_BYTES = 1000 };

typedef struct {
    tr_vec3 box; /* the lengths of the x, y and z axes; 0 where none is given */
    double grid; /* at the offset that it has in a plot, whose property it is too */
    tr_vec3 ranges[3];
    tr_text titles; /* a line for each axis */
} tr_axes_settings;

/* Borrowed, or NULL for an object of another kind. */
const tr_axes_settings *tr_node_axes(const tr_world *world, tr_node node);

bool tr_node_is_axes_in_world(const tr_world *world, tr_node node);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_axes(const tr_world *world);

/* Borrowed: the column with the most categories that its plots have on that axis, or NULL if they have no samples. */
const tr_sample_column *tr_axis_column(const tr_world *world, tr_node axes, int axis);

/* Borrowed, and not always followed by a 0: from -titles, or else the heading of the column that is plotted there. */
tr_text tr_axis_title(const tr_world *world, tr_node axes, int axis);

/* In 2D, x goes along +X and y along +Y. In 3D, x goes along +X, y along -Z and z along +Y. The arrays are in the order
 * of the data: x, y, z. Lengths are in metres, or in the screen's units. */
typedef struct {
    tr_range range[3];          /* `auto` is worked out; in 2D, z's is from -1 to 1 */
    double start[3], length[3]; /* where each range begins along its axis, and how far it reaches; 0 for z in 2D */
    int dimensions;             /* 2 or 3 */
    int is_on_screen;           /* an int, so that the struct has no padding and can be hashed */
} tr_axes_map;

/* Takes time for each plot in the axes, and none for their points. */
tr_axes_map tr_axes_map_of(const tr_world *world, tr_node axes);

/* From 0 to 1 on each axis for data within the ranges. Use these for floats: data may be far larger than its spread. */
tr_vec3 tr_axes_fraction(const tr_axes_map *map, tr_vec3 data);

/* From those fractions to the axes' frame. In 2D it flattens z. */
tr_affine tr_axes_unit_box(const tr_axes_map *map);

/* From data to the axes' frame. */
tr_vec3 tr_axes_point(const tr_axes_map *map, tr_vec3 data);

/* What the ranges cover, in the axes' frame. */
tr_box tr_axes_box(const tr_axes_map *map);

/* The same, from the object. Labels are not in it: they have a size on the screen, and none in the world. */
tr_box tr_axes_bounds(const tr_world *world, tr_node axes);

/* In ems: multiples of their -size. */
#define TR_AXIS_TITLE_SIZE 1.15

typedef struct {
    double left, right, bottom, top;
} tr_axes_margins;

/* The room that their labels and titles take round them in the picture, in ems. */
tr_axes_margins tr_axes_margins_of(const tr_world *world, tr_node axes);

/* For axes on the screen: their size in its units, with their labels and before -scale. It needs no fonts, and does not
 * follow the data, so a script can tell where a point is drawn. */
tr_extent tr_axes_extent(const tr_world *world, tr_node axes);

/* For axes on the screen: from their frame to the screen's units, rightward, upward and toward the viewer from the
 * middle of that extent. 3D axes are projected orthographically, and -yaw and -pitch turn them. */
tr_affine tr_axes_screen_frame(const tr_world *world, tr_node axes);
