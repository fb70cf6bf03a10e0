/* Equirectangular panoramas in linear light. As in three.js, +X is in the middle and +Z a quarter to its right. */
#pragma once

#include "asset/image.h"
#include "base/vector.h"

typedef struct {
    int width, height;
    float *rgb; /* owned; from the top row down */
} tr_panorama;

/* Averaged down, if need be, until neither side is longer than that. */
tr_panorama tr_panorama_of_image(const tr_image *image, int longest_side);

/* Bilinear. `across` and `down` run from 0 to 1, and `across` wraps round. */
void tr_panorama_sample(const tr_panorama *panorama, float across, float down, float rgb[3]);

tr_vec3 tr_panorama_direction(double across, double down);

/* Turns it about the vertical, so that its middle moves from +X to -Z, where a sky shows it. */
void tr_panorama_face_north(tr_panorama *panorama);
