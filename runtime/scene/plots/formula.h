/* Formulas: signs that show typeset mathematics, and the titles of axes that do. Only a script can typeset, so an
 * object holds outlines beside its -text or -titles, and a replica is sent both. */
#pragma once

#include "scene/plots/formula_morph.h"
#include "scene/property.h"

enum { TR_OUTLINE_SLOTS = 3 };

/* A formula has what it shows, and then what its morph starts from. Axes have their x, y and z titles. Any may be NULL.
 */
typedef struct {
    tr_outline *slots[TR_OUTLINE_SLOTS];
} tr_outline_set;

typedef struct {
    tr_text text;
    tr_outline *outline;
} tr_typeset_text;

typedef struct {
    union {
        tr_formula_morph morph;
        double room[7]; /* which puts `blend` in the same place at 32 bits and at 64 */
    };
    double blend;                        /* at the offset that it has in a tr_plot, whose property it is too */
    TR_ARRAY(tr_typeset_text) keyframes; /* the texts that scores may give it */
    tr_text start_text;                  /* of its latest morph; a replica has none */
} tr_formula;

/* Borrowed, or NULL for an object of another kind. */
const tr_formula *tr_node_formula(const tr_world *world, tr_node node);

/* Borrowed. All are NULL for an object that is neither a formula nor axes. */
tr_outline_set tr_node_outlines(const tr_world *world, tr_node node);

/* For a formula or axes. It retains them, and the journal gets TR_OUTLINES_BIT if any is new. */
void tr_node_set_outlines(tr_world *world, tr_node node, tr_outline_set outlines);

/* Shows `outline` at once, with a -blend of 1. */
void tr_formula_show(tr_world *world, tr_node node, tr_outline *outline);

/* Readies a morph from whatever it shows now, even half way through another, with a -blend of 0. Set its -text after.
 */
void tr_formula_begin_morph(tr_world *world, tr_node node, tr_outline *outline);

/* From now on, setting its -text to `text` shows `outline`. Any other -text leaves its outlines as they are. */
void tr_formula_add_keyframe(tr_world *world, tr_node node, tr_text text, tr_outline *outline);

/* Borrowed. The -text of whichever end of its morph it is nearer to. */
tr_text tr_formula_shown_text(const tr_world *world, tr_node node);

/* Whether its backdrop, or the plain background that shows through that, is light. */
bool tr_formula_is_on_light(const tr_world *world, tr_node node);

/* The box in which it is drawn, in multiples of its -size. */
tr_extent tr_formula_extent(const tr_formula *formula);

/* The setter of -text, for texts too. */
void tr_formula_set_text(tr_world *world, tr_node node, const tr_property *property, const tr_value *value);

/* That line of a -titles, with its dollar signs, if it starts and ends with one; else an empty text. It is borrowed,
 * and has no NUL at its end. */
tr_text tr_tex_title(tr_text titles, int axis);

/* Borrowed, or NULL if that axis, from 0 for x, has a plain title or none. */
const tr_formula_morph *tr_axes_title_formula(const tr_world *world, tr_node axes, int axis);
