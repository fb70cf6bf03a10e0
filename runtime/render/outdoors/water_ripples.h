/* The slopes of fine ripples, as a texture that wraps. */
#pragma once

#include "render/gpu/gl.h"

/* Red and green are slopes along x and z, with level at a half. Blue is a smooth swell from 0 to 1. Left bound. */
GLuint tr_make_ripples(void);
