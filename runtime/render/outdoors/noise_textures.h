/* Procedural textures for the ground, the clouds and the water. Each tiles, and is left bound to the active unit. */
#pragma once

#include "render/gpu/gl.h"

/* Its channels are soft patches, blades of grass, and the slope of the patches across and down. */
GLuint tr_make_turf_texture(void);

/* Its channels are the tone of rock, pebbles, and the slope of the rock across and down. */
GLuint tr_make_stone_texture(void);

/* Its channels are a cloud's height, the slope of that along each axis, and a finer height. */
GLuint tr_make_cloud_texture(void);

/* Red and green are slopes along x and z, with level at a half. Blue is a smooth swell from 0 to 1. */
GLuint tr_make_ripple_texture(void);
