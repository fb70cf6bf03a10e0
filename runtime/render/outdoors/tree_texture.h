/* The picture that all trees wear: needles, leaves and bark, painted from random numbers. */
#pragma once

#include "render/gpu/gl.h"

/* Its columns, of equal width. A twig grows from the middle of the first row; bark repeats along its length. */
typedef enum { TR_NEEDLES, TR_LEAVES, TR_SPRUCE_BARK, TR_BIRCH_BARK, TR_TREE_SWATCHES } tr_tree_swatch;

/* Leaves it bound. Its colours are the square roots of linear ones. */
GLuint tr_make_tree_texture(void);
