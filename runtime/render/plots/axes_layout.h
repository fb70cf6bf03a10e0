/* The lines and labels of axes, as they are seen from where the eye is. It remembers nothing between frames. */
#pragma once

#include "render/plots/axes_canvas.h"

typedef struct {
    tr_vec3 ends[2]; /* where the canvas's `box` leads */
    double width, opacity;
} tr_axes_line;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_axes_line) lines;
    TR_ARRAY(tr_axes_label) labels;   /* no two overlap */
    TR_ARRAY(tr_rectangle) obstacles; /* set by the caller: labels fade out as they near these */
} tr_axes_layout;

/* Replaces its lines and labels. */
void tr_axes_lay_out(const tr_axes_canvas *canvas, tr_axes_layout *layout);

/* Fades out the labels that are in that area, or almost. */
void tr_axes_make_way(tr_axes_layout *layout, tr_rectangle area);

void tr_axes_layout_free(tr_axes_layout *layout);
