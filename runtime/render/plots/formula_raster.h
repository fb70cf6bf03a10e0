/* Fills a formula's outlines on the CPU, with exact coverage, at whatever size and angle they are seen. */
#pragma once

#include "base/affine.h"
#include "render/typesetter.h"
#include "scene/plots/formula_morph.h"

/* Keeps places exact to an eighth of a pixel in the rasteriser's 16-bit coordinates. */
enum { TR_MAX_FORMULA_CANVAS = 4000 };

typedef struct {
    const tr_formula_morph *morph;
    double blend, drawn;
    tr_color color;   /* its alpha is ignored */
    double outline;   /* the strength of the edge round its symbols, from 0 to 1 */
    bool is_on_light; /* so that only pale symbols need a dark edge */
} tr_formula_look;

/* Around all that it draws, in ems from the middle of its box; empty if that is nothing. */
tr_box tr_formula_ink_bounds(const tr_formula_look *look);

/* Onto a clear canvas, whose `em` and `margin` it ignores. `to_canvas` takes ems from the middle of the formula's box
 * to pixels from the canvas's top left. */
void tr_formula_rasterize(const tr_formula_look *look, const tr_affine *to_canvas, const tr_canvas *canvas);
