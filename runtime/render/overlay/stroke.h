/* Strokes polylines: turns them into antialiased quads of even width, with round joins, dashes and arrowheads. */
#pragma once

#include "render/overlay/overlay.h"
#include "render/projection.h"

typedef struct {
    const tr_vec3 *points; /* one that is not finite is a gap */
    size_t count;
    tr_color color;
    const tr_color *colors; /* one for each point, in place of `color`; or NULL */
    double width;           /* in the screen's units, as -width is */
    double dash[2];         /* the lengths of a dash and a gap, in the points' units; 0 is unbroken */
    int heads;              /* TR_HEAD_AT_FIRST and TR_HEAD_AT_LAST */
    double undrawn;         /* the share of its length that is left off its end: 1 minus -drawn */
    double head_share;      /* the most of its length on the screen that a head may take; 0 for all */
} tr_polyline;

/* Further from the eye than this, squares overflow a float. */
#define TR_DRAWABLE 1e18

/* Four for each quad, as TR_ROUNDED_RECTANGLE_QUADS take them. They are in pixels, with the depth of clip space. */
typedef TR_ARRAY(tr_overlay_vertex) tr_stroke_corners;

typedef struct {
    tr_vec3 place;  /* as a corner's */
    double divisor; /* of perspective */
    double along;   /* the line, in its points' units */
    tr_color color;
} tr_stroke_vertex;

/* Set the first three, and zero the rest. */
typedef struct {
    tr_projection projection;
    tr_vec3 eye;
    double pixels_per_unit; /* of width */
    tr_stroke_corners corners;
    TR_ARRAY(tr_stroke_vertex) run; /* the unbroken part of a line that is being gathered */
} tr_stroker;

/* Adds its quads to `corners`. */
void tr_stroke(tr_stroker *stroker, const tr_polyline *line);

void tr_stroker_free(tr_stroker *stroker);
