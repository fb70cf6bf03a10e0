/* Render targets: off-screen pictures to draw into, and copies of them that shaders can read. */
#pragma once

#include "base/error.h"
#include "render/gpu/gl.h"

/* Zeroed is empty. */
typedef struct {
    GLuint framebuffer, color, depth;
    int width, height, samples;
} tr_target;

/* Binds it, remaking it if it differs. With `samples` 0 it is not antialiased. */
bool tr_target_prepare(tr_target *target, int width, int height, int samples, tr_error *err);

/* Into a framebuffer of that size. Only one that is not antialiased can be stretched. */
void tr_target_copy(const tr_target *target, GLuint framebuffer, int width, int height);
void tr_target_free(tr_target *target);

/* What has been drawn so far, as textures that the rest of the frame can read. Zeroed is empty. */
typedef struct {
    GLuint framebuffer, color, depth;
    int width, height;
} tr_frame_copy;

/* Copies the bound framebuffer, which is of that size and stays bound. Puts the colours on texture unit `unit`, and the
 * depths on the next. */
void tr_frame_copy_take(tr_frame_copy *copy, int width, int height, GLuint unit);
void tr_frame_copy_free(tr_frame_copy *copy);
