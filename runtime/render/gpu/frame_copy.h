/* What has been drawn so far, as textures that the rest of the drawing can read. */
#pragma once

#include "render/gpu/gl.h"

/* Zeroed is empty. */
typedef struct {
    GLuint framebuffer, color, depth;
    int width, height;
} tr_frame_copy;

/* Copies the bound framebuffer, which is of that size and stays bound. Puts the colours on texture unit `unit`, and the
 * depths on the next. */
void tr_frame_copy_take(tr_frame_copy *copy, int width, int height, GLuint unit);
void tr_frame_copy_free(tr_frame_copy *copy);
