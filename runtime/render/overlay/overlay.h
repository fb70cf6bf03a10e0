/* Flat, unlit, translucent quads, gathered in any order and drawn from back to front. */
#pragma once

#include "asset/color.h"
#include "base/affine.h"
#include "render/gpu/state.h"

typedef struct {
    float position[3];
    float color[4]; /* sRGB, multiplied by alpha */
    /* To TR_PICTURE_QUADS, a place in the texture.
     * To TR_ROUNDED_RECTANGLE_QUADS, the place from the middle and the centre of a corner's arc, in that arc's radii.
     * To TR_RIBBON_QUADS, the place across it, from -1 to 1.
     * To TR_GLOW_QUADS, the place from the middle and how far it reaches, in radii of what glows; then the power of
     * the radius by which it tints that.
     * To TR_PUFF_QUADS, the place from the middle, in its radii; then the share of it that is light, and hides nothing.
     */
    float uv[4];
} tr_overlay_vertex;

/* A run of quads. Deeper ones are drawn first, then those of lower rank, then those begun first. */
typedef struct {
    unsigned shading;
    GLuint texture;
    double depth;
    uint64_t rank;
    double distance; /* from the eye, which sorts it among translucent shapes */
    size_t first, count;
} tr_quad_run;

/* Zeroed is empty. */
typedef struct tr_overlay {
    TR_ARRAY(tr_overlay_vertex) vertices, sorted;
    TR_ARRAY(tr_quad_run) runs;
    GLuint vertex_array, buffer;
} tr_overlay;

/* A rectangle in the XY plane of some frame. */
typedef struct {
    double left, bottom, right, top;
} tr_rectangle;

static inline tr_rectangle tr_rectangle_about_origin(double half_width, double half_height)
{
    return (tr_rectangle){-half_width, -half_height, half_width, half_height};
}

void tr_overlay_clear(tr_overlay *overlay);

/* The quads that follow belong to this run, whose `first` and `count` are filled in. */
void tr_overlay_begin_run(tr_overlay *overlay, tr_quad_run run);

tr_overlay_vertex tr_overlay_vertex_at(tr_vec3 position, tr_color color);

/* The first two corners are one end, and the last two the other, in the same order. */
void tr_overlay_add_quad(tr_overlay *overlay, const tr_overlay_vertex corners[4]);

/* The first two numbers of each corner's uv come from `uvs`, and the others are `z` and `w`. */
void tr_overlay_add_rectangle(tr_overlay *overlay, const tr_affine *frame, tr_rectangle rectangle, tr_color color,
                              tr_rectangle uvs, double z, double w);

/* As a picture's rectangle of those half sizes about the frame's origin, whose edges fade across one pixel. `pixel` is
 * a pixel's size in the overlay's units. */
void tr_overlay_add_feathered_picture(tr_overlay *overlay, const tr_affine *frame, double half_width,
                                      double half_height, tr_color color, double pixel);

/* Sorts the runs and sends them to OpenGL. */
void tr_overlay_finish(tr_overlay *overlay);

/* Draws some of the sorted runs with the Pass block's matrix, and returns the number of draws. `atmosphere` has
 * TR_ATMOSPHERE, to fade them in haze and fog, and TR_ORTHO, where those apply. */
size_t tr_overlay_draw(const tr_overlay *overlay, tr_programs *programs, unsigned atmosphere, tr_depth_mode depth,
                       size_t first, size_t end);

void tr_overlay_free(tr_overlay *overlay);
