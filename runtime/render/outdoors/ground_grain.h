/* The textures that give the ground its grain. They repeat, and are bound to the active unit as they are made. */
#pragma once

#include "render/gpu/gl.h"

/* Soft patches, blades of grass, and the slope of the patches across and down. */
GLuint tr_make_turf_texture(void);

/* The tone of rock, pebbles, and the slope of the rock across and down. */
GLuint tr_make_stone_texture(void);
