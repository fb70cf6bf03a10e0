/* Render targets: off-screen pictures to draw into. This is the one maker of framebuffers. */
#pragma once

#include "base/error.h"
#include "render/gpu/gl.h"

/* Right and up from the bottom left. */
typedef struct {
    int x, y, width, height;
} tr_pixel_box;

static inline bool tr_pixel_box_is_empty(tr_pixel_box box)
{
    return box.width <= 0 || box.height <= 0;
}

static inline bool tr_pixel_boxes_overlap(tr_pixel_box a, tr_pixel_box b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/* The smallest that holds both. An empty one counts for nothing. */
tr_pixel_box tr_pixel_box_join(tr_pixel_box a, tr_pixel_box b);

typedef struct {
    int width, height;
    GLenum color, depth; /* sized internal formats, such as GL_RGBA8 and GL_DEPTH_COMPONENT24; or 0 for none */
    int samples;         /* with 0 it is made of textures, which clamp at their edges; else of renderbuffers */
    bool is_mipmapped;   /* of its colours */
    bool compares;       /* its depths are for a shadow sampler */
    GLuint shared_depth; /* the `depth` of a target of the same size and samples, to use as its own; or 0 */
} tr_target_format;

/* Zeroed is empty. */
typedef struct {
    GLuint framebuffer, color, depth;
    tr_target_format format;
} tr_target;

/* Remakes it if it differs, which loses what it held, and leaves every binding as it was. `err` may be NULL. */
bool tr_target_prepare(tr_target *target, tr_target_format format, tr_error *err);
void tr_target_free(tr_target *target);

static inline tr_pixel_box tr_target_box(const tr_target *target)
{
    return (tr_pixel_box){0, 0, target->format.width, target->format.height};
}

/* A framebuffer that draws into one level of a texture that the caller owns. `face` is GL_TEXTURE_2D or a face of a
 * cube map, and `format` gives that level's size and colour format. It is valid until the next call with that target.
 */
void tr_target_borrow(tr_target *target, GLuint texture, GLenum face, int level, tr_target_format format);

/* For linear light: GL_RGBA16F. Where WebGL cannot draw into that, GL_SRGB8_ALPHA8, which holds only 0 to 1. */
GLenum tr_linear_format(void);
