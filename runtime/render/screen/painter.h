/* Rounded rectangles, texts and pictures as quads that are snapped to the picture's pixels and clipped. Places are in
 * layout pixels, and later quads cover earlier ones. */
#pragma once

#include "render/mesh/material.h"
#include "render/overlay/overlay.h"
#include "render/screen/arranging.h"

typedef struct {
    uint64_t digest; /* of all that its pixels follow from */
    tr_area bounds;  /* in the picture's pixels */
} tr_painted_quad;

typedef TR_ARRAY(tr_painted_quad) tr_painted_quads;

typedef struct {
    const tr_screen_job *job;
    tr_texture_cache *textures;
    tr_overlay *overlay; /* in the picture's pixels, right and down from its top left */
    tr_area clip;
    tr_painted_quads quads; /* one for each of the overlay's runs; the caller frees them */
} tr_painter;

/* In the picture's pixels, with whole edges. */
tr_area tr_screen_pixels_of(const tr_screen_job *job, tr_area area);

/* The thinnest line that is clearly seen at that scale, in layout pixels. */
double tr_hairline(const tr_painter *painter, double scale);

void tr_paint_box(tr_painter *painter, tr_area area, double corner, tr_color color);

/* A line with round ends. */
void tr_paint_stroke(tr_painter *painter, tr_vec3 from, tr_vec3 to, double thickness, tr_color color);

/* With the top left of its box at that place. */
void tr_paint_text(tr_painter *painter, const tr_styled_text *styled, double em, double x, double y);

/* As many lines as fit in the area, centred from top to bottom. */
void tr_paint_words(tr_painter *painter, tr_text text, tr_control_font font, tr_area area, tr_color color);

/* As much of them as that -drawn shows. */
void tr_paint_drawn_words(tr_painter *painter, tr_text text, tr_control_font font, tr_area area, tr_color color,
                          double drawn);

/* With its box filling the area. */
void tr_paint_formula(tr_painter *painter, tr_node formula, tr_area area, tr_color color);

/* `image` may be NULL, for a plain rectangle. */
void tr_paint_picture(tr_painter *painter, tr_image *image, tr_area area, tr_color color);

/* All the controls and panels of the job's layout: control_look.c. */
void tr_paint_controls(tr_painter *painter);

/* How far a ring or a shadow may reach beyond a card or a list, in pixels at a scale of 1. */
enum { TR_CARD_FRINGE = 8 };

/* The radius of a plate's corners, at a scale of 1. */
enum { TR_CARD_CORNER = 12 };
