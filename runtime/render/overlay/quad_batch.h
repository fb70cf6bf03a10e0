/* All of one drawing that is not a lit shape: signs, labels, trails, glows, particles and the fade. */
#pragma once

#include "render/mesh/material.h"
#include "render/overlay/overlay.h"
#include "render/overlay/text_textures.h"
#include "scene/transform.h"
#include "scene/view.h"

typedef struct {
    const tr_world *world;
    const tr_view *view;
    const tr_region *frustum;
    double slope;         /* the view's */
    tr_extent screen;     /* in its units */
    double screen_pixels; /* to one of those units */
    double world_rows;    /* of pixels; fewer than the screen's while the world is drawn smaller */
    tr_letterer *letterer;
    tr_texture_cache *textures;
    tr_overlay *in_world;    /* relative to the eye */
    tr_overlay *on_screen;   /* in the screen's units, right and up from its middle */
    const tr_world *preview; /* whose signs are drawn too; or NULL */
} tr_quad_batch;

/* Depths on the screen, both behind any sign's. */
#define TR_LABEL_DEPTH (3 * TR_MAX_DISTANCE)
#define TR_FADE_DEPTH (2 * TR_MAX_DISTANCE)

/* Further from the eye than this, squares overflow a float. */
#define TR_DRAWABLE 1e18

/* How many pixels a metre covers, that far ahead of the eye. */
static inline double tr_pixels_per_metre(const tr_quad_batch *sketch, double depth)
{
    return sketch->world_rows / (2 * sketch->slope * tr_max(depth, sketch->view->near));
}

/* A stroke in the world, sorted as if it were all at that point. */
static inline tr_stroke tr_stroke_at(const tr_quad_batch *sketch, unsigned brush, tr_vec3 point, uint64_t rank)
{
    return (tr_stroke){
        .brush = brush, .depth = tr_dot(point, sketch->view->axes.forward), .rank = rank, .distance = tr_length(point)};
}

/* How long it makes each of its axes. */
static inline tr_vec3 tr_stretch_of(const tr_affine *frame)
{
    return (tr_vec3){tr_length(frame->x), tr_length(frame->y), tr_length(frame->z)};
}

/* The object's colour, with its opacity. */
tr_color tr_shown_color(const tr_world *world, tr_node node);

/* Relative to the eye: around its own geometry if it has any, else around its parts. */
tr_oriented_box tr_body_of(const tr_quad_batch *sketch, tr_node node);
bool tr_is_sphere(const tr_world *world, tr_node node);

/* Adds a text's texture, for a frame that is in ems and at the middle of the text's box. */
void tr_add_lettering(tr_overlay *overlay, tr_stroke stroke, const tr_affine *frame, tr_extent extent,
                      tr_lettering lettering, double opacity);

/* Each is in a file of its own. */
void tr_batch_signs(const tr_quad_batch *sketch);
void tr_batch_labels(const tr_quad_batch *sketch);
void tr_batch_trails(const tr_quad_batch *sketch);
void tr_batch_glows(const tr_quad_batch *sketch);
void tr_batch_particles(const tr_quad_batch *sketch);

/* Fills both overlays afresh, ready to draw. */
void tr_batch_all(const tr_quad_batch *sketch);
