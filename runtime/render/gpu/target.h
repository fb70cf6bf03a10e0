/* An off-screen picture to draw into. */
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
