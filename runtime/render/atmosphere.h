/* The sky's colours, the haze and the fog, as every shader takes them. */
#pragma once

#include "land/sky.h"
#include "scene/view.h"

/* Matches the block in pass.glsl. */
typedef struct {
    float sky_fill[4];    /* and 1 unless an environment replaces the fill */
    float ground_fill[4]; /* and the share of the sky that clouds or fog hide */
    float zenith[4];      /* and 1 if there is land */
    float low_sky[4], sunward_low_sky[4], horizon[4], sunward_horizon[4], halo[4];
    float sunward[4], to_halo[4];
    float haze[4];      /* for each colour, by the metre; and one over the distance at which all is haze */
    float fog_color[4]; /* and its thickness on the ground, by the metre */
    float fog_layer[4]; /* the eye's height, in depths of the layer; one over that depth; how far off haze sets in, and
                         * how it thins with each depth */
} tr_atmosphere_uniforms;

/* `sunward` is the level direction in which the sky has the second colour of each pair. */
tr_atmosphere_uniforms tr_atmosphere_of(const tr_world *world, const tr_view *view, const tr_daylight *day,
                                        tr_vec3 sunward);
