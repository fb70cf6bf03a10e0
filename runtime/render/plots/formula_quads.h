/* Formulas as textured quads, filled afresh for the size at which they are seen and kept while they are in use. */
#pragma once

#include "render/overlay/quad_batch.h"
#include "render/plots/formula_raster.h"

/* Without its opacity. */
tr_formula_look tr_formula_look_of(const tr_world *world, tr_node formula, tr_color color);

/* `overlay` is one of the batch's. `frame` is in multiples of -size, from the middle of the formula's box. */
void tr_add_formula_quads(const tr_quad_batch *batch, tr_overlay *overlay, tr_quad_run run, const tr_affine *frame,
                          const tr_formula_look *look, double opacity);

/* A texture with one texel to a pixel, and the pixels that it covers. */
typedef struct {
    GLuint texture; /* 0 if nothing of it is there */
    tr_area area;
    uint64_t digest; /* of its texels */
} tr_formula_texture;

/* For as much of it as is within `window`. `to_pixels` takes that frame to pixels, rightward and downward. Valid for
 * this drawing. */
tr_formula_texture tr_formula_exact_texture(tr_text_cache *text_cache, const tr_formula_look *look,
                                            const tr_affine *to_pixels, tr_area window);
