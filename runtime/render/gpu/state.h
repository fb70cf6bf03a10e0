/* The one owner of OpenGL's fixed-function state. A pass says where drawing goes, and each draw states all of how it is
 * drawn, so nothing has to be put back afterwards. */
#pragma once

#include "render/gpu/program.h"
#include "render/gpu/target.h"

/* glPolygonOffset's factor and units. Zeroed is none. */
typedef struct {
    float slope, steps;
} tr_depth_bias;

typedef struct {
    const tr_target *target;
    tr_pixel_box viewport; /* or empty, for the whole target */
    tr_pixel_box scissor;  /* or empty, for none. It limits clearing too. */
    bool clears_color, clears_depth;
    float color[4];
    tr_depth_bias bias; /* of every draw that states none */
} tr_render_pass;

/* It lasts until the next. */
void tr_begin_pass(const tr_render_pass *pass);

typedef enum { TR_DEPTH_WRITE, TR_DEPTH_TEST, TR_DEPTH_OFF } tr_depth_mode; /* writing tests as well */
typedef enum { TR_NO_BLEND, TR_BLEND_STRAIGHT, TR_BLEND_PREMULTIPLIED, TR_BLEND_ADD, TR_BLEND_MULTIPLY } tr_blend_mode;
typedef enum { TR_CULL_NONE, TR_CULL_BACK, TR_CULL_FRONT } tr_cull_mode;

/* Zeroed draws both sides of something opaque. */
typedef struct {
    tr_depth_mode depth;
    tr_blend_mode blend;
    tr_cull_mode cull;
    bool is_clockwise; /* the winding of front faces */
    bool alpha_to_coverage, masks_color, masks_alpha;
    tr_depth_bias bias;
} tr_draw_state;

/* Only what differs from the pass's last draw reaches OpenGL. */
void tr_set_draw_state(tr_draw_state state);

/* A vertex source for tr_draw_full_screen. It gives `vec2 uv`, from 0 to 1 across the viewport. */
extern const char TR_FULL_SCREEN_VERTEX_SOURCE[];

/* One triangle over the viewport, with the program in use and no depth test. */
void tr_draw_full_screen(tr_programs *programs, tr_blend_mode blend);

/* On the unit of the shader's map with that index. */
static inline void tr_bind_texture(int map, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT + (GLuint)map);
    glBindTexture(GL_TEXTURE_2D, texture);
}

/* Copies between targets, whatever the pass's scissor, and the pass goes on. From one that is multisampled, WebGL can
 * neither stretch, shift nor change format. */
void tr_blit(const tr_target *source, tr_pixel_box from, const tr_target *destination, tr_pixel_box to);

/* Copies or resolves a box of colours, depths or both: `what` is as for glClear. */
void tr_resolve(const tr_target *source, const tr_target *destination, tr_pixel_box box, GLbitfield what);

/* Copies what the pass has drawn so far into textures, for the rest of it to read. With `is_mipmapped`, it leaves out
 * the depths. Puts the colours on texture unit `unit`, and any depths on the next. */
void tr_copy_frame(tr_target *copy, bool is_mipmapped, GLuint unit);

/* Into the window's back buffer. */
void tr_present(const tr_target *picture);

/* Four bytes a pixel, from the bottom row up. */
void tr_read_pixels(const tr_target *target, uint8_t *pixels);
