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

void tr_target_free(tr_target *target);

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

/* Copies colours between framebuffers. From one that is antialiased, WebGL can neither stretch nor shift them. */
void tr_blit(GLuint source, tr_pixel_box from, GLuint destination, tr_pixel_box to);

/* A target with no depths, whose colours are a texture. Zeroed is empty. */
typedef struct {
    GLuint framebuffer, texture;
    int width, height;
} tr_texture_target;

/* Binds it, remaking it if it differs. */
void tr_texture_target_prepare(tr_texture_target *target, int width, int height);
void tr_texture_target_free(tr_texture_target *target);

/* What has been drawn so far, as textures that the rest of the frame can read. Zeroed is empty. */
typedef struct {
    GLuint framebuffer, color, depth;
    int width, height;
} tr_frame_copy;

/* Copies the bound framebuffer, which is of that size and stays bound. Puts the colours on texture unit `unit`, and the
 * depths on the next. */
void tr_frame_copy_take(tr_frame_copy *copy, int width, int height, GLuint unit);
void tr_frame_copy_free(tr_frame_copy *copy);
