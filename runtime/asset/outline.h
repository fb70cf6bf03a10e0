/* Typeset mathematics as filled outlines. Shared by reference count; filled in once, and then never changed.
 * Lengths are in ems: x runs right from the formula's left edge, and y up from its baseline. */
#pragma once

#include "base/memory.h"

/* The points are counted over all placements, so they bound the cost of drawing. */
enum { TR_MAX_OUTLINE_PLACEMENTS = 10000, TR_MAX_OUTLINE_POINTS = 1000000, TR_MAX_OUTLINE_EMS = 1000 };

typedef struct {
    float x, y;
} tr_outline_point;

/* Closed contours of quadratic Bézier curves, filled by the nonzero winding rule. A contour has an even count of
 * points: on the curve, control, on the curve, control and so on, and its last curve ends at its first point. A
 * straight piece has its control point half way. */
typedef struct {
    uint32_t symbol; /* its Unicode code point, the same in every formula and at every size; 0 for a rule or frame */
    TR_ARRAY(tr_outline_point) points;
    TR_ARRAY(uint32_t) contour_ends; /* for each contour, the index after its last point; at least one contour */
} tr_outline_glyph;

/* Puts a glyph's point p at (x + scale_x * p.x, y + scale_y * p.y). A fraction's bar is a unit square, so scaled. */
typedef struct {
    uint32_t glyph;
    float x, y, scale_x, scale_y;
    uint8_t color[4]; /* sRGB from \color, and then how much of that replaces the object's colour */
    uint8_t fade;     /* 0 is opaque and 255 gone; only a morph that was cut short has any */
    uint8_t unused[3];
} tr_outline_placement;

typedef struct tr_outline {
    TR_ARRAY(tr_outline_glyph) glyphs;
    TR_ARRAY(tr_outline_placement) placements; /* in reading order, later over earlier; may be empty */
    float width, ascent, descent;              /* its box is x from 0 to width, and y from -descent to ascent */
    uint32_t references;
} tr_outline;

/* Empty, with one reference. */
tr_outline *tr_outline_create(void);

/* Retaining and releasing accept NULL. */
tr_outline *tr_outline_retain(tr_outline *outline);
void tr_outline_release(tr_outline *outline);
