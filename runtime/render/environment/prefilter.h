/* Prefilters a panorama for GGX lobes, on the CPU, so that it needs no floating-point target and is the same anywhere.
 *
 * Each result is an octahedral map with +Y at its centre, as a square of RGB floats that the caller frees. Its
 * outermost texels are centred on its edges, so that bilinear filtering shows no seam. Its side
 * must be odd, which puts texels on the creases through its middle too. */
#pragma once

#include "render/environment/panorama.h"

/* The panorama as a quadtree, whose nodes each sum the light of a patch of the sphere. */
typedef struct tr_light_tree tr_light_tree;

tr_light_tree *tr_light_tree_create(const tr_panorama *panorama);
void tr_light_tree_destroy(tr_light_tree *tree);

/* What a mirror shows. */
float *tr_prefilter_mirror(const tr_panorama *panorama, int side);

/* For a perceptual roughness above 0, seen along the normal. With 1 the lobe is Lambert's, and the result is the
 * irradiance over pi. */
float *tr_prefilter_rough(const tr_light_tree *tree, double roughness, int side);

/* The direction of a texel's centre. */
tr_vec3 tr_octahedral_direction(int x, int y, int side);
