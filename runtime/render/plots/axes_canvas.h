/* One set of axes as one drawing sees it: where its points fall in the picture, and how its words are written there.
 * Axes in the world and on the screen are both laid out in the screen's units. */
#pragma once

#include "render/overlay/quad_batch.h"
#include "scene/plots/axes.h"
#include "scene/plots/formula.h"

typedef struct {
    const tr_quad_batch *batch;
    tr_node node;
    tr_axes_map map;
    tr_affine box; /* from fractions of the ranges to the world, or to the screen's units */
    tr_color ink, paper;
    double outline; /* of its letters */
    double opacity;
    double em; /* the size of its labels */
} tr_axes_canvas;

/* False if nothing of them shows. */
bool tr_axes_canvas_of(const tr_quad_batch *batch, tr_node axes, tr_axes_canvas *canvas);

/* Where those fractions of the ranges fall, with the depth as z. False behind the eye. */
bool tr_axes_project(const tr_axes_canvas *canvas, tr_vec3 fraction, tr_vec3 *place);

/* From a place and its depth to where `box` leads. */
tr_vec3 tr_axes_unproject(const tr_axes_canvas *canvas, tr_vec3 place);

/* How many of the screen's units a length of `box` covers at that depth. */
double tr_axes_magnification(const tr_axes_canvas *canvas, double depth);

enum { TR_AXES_TEXT_BYTES = 256 };

/* A line of words: a formula, a text, or the one and then the other. */
typedef struct {
    char text[TR_AXES_TEXT_BYTES];
    const tr_formula_morph *formula;
    double em, opacity;
    tr_extent size; /* in the screen's units */
    tr_vec3 middle; /* and its depth */
} tr_axes_label;

/* Adds to its text, with an ellipsis in place of what is past `most` characters. */
void tr_axes_label_append(tr_axes_label *label, tr_text text, size_t most);

/* Sets its `em` and `size`. */
void tr_axes_label_measure(const tr_axes_canvas *canvas, tr_axes_label *label, double em);

tr_rectangle tr_axes_label_area(const tr_axes_label *label);

/* With a `run`, it is on the screen; with NULL, in the world at its depth, facing the eye. */
void tr_axes_label_draw(const tr_axes_canvas *canvas, const tr_axes_label *label, const tr_quad_run *run);

/* On the screen. `corner` is the radius of its corners. */
void tr_axes_draw_plate(const tr_axes_canvas *canvas, tr_quad_run run, tr_rectangle area, double corner,
                        tr_color color);

/* In the screen's units. */
tr_rectangle tr_rectangle_of_area(const tr_screen_layout *layout, tr_area area);
