/* The pattern that all clouds are cut from. */
#pragma once

#include "render/gpu/gl.h"

/* A new texture that repeats, left bound to the active unit: a height, its slope along each axis, and a finer height.
 */
GLuint tr_make_cloud_texture(void);
