/* A text's -drawn: a soft wipe along each line in turn, the way that it is read. */
#pragma once

#include "render/overlay/overlay.h"
#include "render/overlay/text_textures.h"

/* In ems from the top left of the text's box, rightward and downward. All that is above `top` shows. */
typedef struct {
    double top, bottom;  /* of the line being written; infinite for the first and the last */
    double solid, clear; /* where along that line the letters start to fade, and where they are gone */
} tr_text_wipe;

/* For a text that has some extent. */
tr_text_wipe tr_text_wipe_at(tr_text_cache *text_cache, const tr_styled_text *styled, double drawn);

/* As tr_add_text_quad, for what the wipe shows. */
void tr_add_wiped_text_quads(tr_overlay *overlay, tr_quad_run run, const tr_affine *frame, tr_extent extent,
                             tr_text_texture text_texture, double opacity, tr_text_wipe wipe);
