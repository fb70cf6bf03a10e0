/* How one formula turns into another: symbols that both have travel, and the others fade. Lengths are in ems. */
#pragma once

#include "asset/color.h"
#include "asset/outline.h"
#include "base/volume.h"
#include "scene/components/text_metrics.h"

/* A formula's em is this many times its -size, which makes its letters as tall as those of a text. */
#define TR_FORMULA_EM 1.2

/* Like a line of text, it is no lower than ordinary letters need, so that formulas share a baseline. */
typedef struct {
    double width, ascent, descent;
} tr_formula_box;

/* Zeroed shows nothing. */
typedef struct {
    tr_outline *start, *end;        /* references; either may be NULL */
    struct tr_symbol_track *tracks; /* what happens to each symbol */
    size_t track_count;
    uint64_t digest; /* of both outlines */
} tr_formula_morph;

/* A glyph as it stands at one moment. Its point p is at (x + scale_x * p.x, y + scale_y * p.y) from the middle of the
 * formula's box. */
typedef struct {
    const tr_outline_glyph *glyph;
    double x, y, scale_x, scale_y;
    tr_color color; /* its alpha is how far it replaces the object's colour */
    double opacity;
    tr_outline_point low, high; /* the corners of the box round the glyph's own points */
} tr_posed_symbol;

/* Around its control points. */
tr_box tr_posed_symbol_bounds(const tr_posed_symbol *pose);

/* Matches their symbols. Without a `start`, it shows `end` whatever the share. */
tr_formula_morph tr_formula_morph_between(tr_outline *start, tr_outline *end);
void tr_formula_morph_free(tr_formula_morph *morph);

/* `share` is from 0 to 1. */
tr_formula_box tr_formula_morph_box(const tr_formula_morph *morph, double share);

/* That box in multiples of -size, which are the ems of a text. */
tr_extent tr_formula_morph_extent(const tr_formula_morph *morph, double share);

/* `index` is below `track_count`. Those of `end` come last, in reading order. */
tr_posed_symbol tr_formula_morph_pose(const tr_formula_morph *morph, size_t index, double share);

/* A reference to an outline that looks as the morph does at that share; or NULL if it shows nothing. */
tr_outline *tr_formula_morph_freeze(const tr_formula_morph *morph, double share);
