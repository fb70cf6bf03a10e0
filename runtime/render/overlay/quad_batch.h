/* All of one drawing that is not a lit shape: signs, labels, trails, glows, particles and the fade. */
#pragma once

#include "render/mesh/material.h"
#include "render/overlay/hit_regions.h"
#include "render/overlay/lines.h"
#include "render/overlay/overlay.h"
#include "render/overlay/text_textures.h"
#include "render/screen/layout.h"
#include "scene/transform.h"
#include "scene/view.h"

typedef struct {
    const tr_world *world;
    const tr_view *view;
    const tr_region *frustum;
    double slope; /* the view's */
    const tr_screen_layout *layout;
    double world_rows; /* of pixels; fewer than the screen's while the world is drawn smaller */
    tr_text_cache *text_cache;
    tr_texture_cache *textures;
    tr_overlay *in_world;    /* relative to the eye */
    tr_overlay *on_screen;   /* in the screen's units, as tr_screen_point gives them */
    const tr_world *preview; /* whose signs are drawn too; or NULL */
    tr_hit_regions *regions; /* to add to; or NULL */
    tr_lines *lines;
    struct tr_plot_cache *plots;
} tr_quad_batch;

/* Depths of labels and of the fade on the screen, behind any sign's. */
#define TR_LABEL_DEPTH (3 * TR_MAX_DISTANCE)
#define TR_FADE_DEPTH (2 * TR_MAX_DISTANCE)

/* How many pixels a metre covers, that far ahead of the eye. */
static inline double tr_pixels_per_metre(const tr_quad_batch *batch, double depth)
{
    return batch->world_rows /
           (batch->view->height > 0 ? batch->view->height : 2 * batch->slope * tr_max(depth, batch->view->near));
}

/* In the screen's units. */
static inline tr_vec3 tr_middle_of(const tr_screen_layout *layout, tr_area area)
{
    return tr_screen_point(layout, area.x + area.width / 2, area.y + area.height / 2);
}

/* A run in the world, sorted as if it were all at that point. */
static inline tr_quad_run tr_quad_run_at(const tr_quad_batch *batch, unsigned shading, tr_vec3 point, uint64_t rank)
{
    return (tr_quad_run){.shading = shading,
                         .depth = tr_dot(point, batch->view->axes.forward),
                         .rank = rank,
                         .distance = tr_view_distance_to(batch->view, point)};
}

/* How long it makes each of its axes. */
static inline tr_vec3 tr_stretch_of(const tr_affine *frame)
{
    return (tr_vec3){tr_length(frame->x), tr_length(frame->y), tr_length(frame->z)};
}

/* The object's colour, with its opacity. */
tr_color tr_shown_color(const tr_world *world, tr_node node);

/* Relative to the eye: around its own geometry if it has any, else around its parts. A line's is one point. */
tr_oriented_box tr_body_of(const tr_quad_batch *batch, tr_node node);
bool tr_is_sphere(const tr_world *world, tr_node node);

/* Adds a text's texture, for a frame that is in ems and at the middle of the text's box. */
void tr_add_text_quad(tr_overlay *overlay, tr_quad_run run, const tr_affine *frame, tr_extent extent,
                      tr_text_texture text_texture, double opacity);

/* Its points are in the world, not relative to the eye, and are copied. Shapes hide it, and it hides them. */
void tr_add_polyline(const tr_quad_batch *batch, const tr_polyline *line);

/* Its points and dashes are in the screen's units. `run` gives its depth and rank among the signs. */
void tr_add_screen_polyline(const tr_quad_batch *batch, tr_quad_run run, const tr_polyline *line);

/* The sources of quads. */
void tr_batch_world_signs(const tr_quad_batch *batch);
void tr_batch_screen_signs(const tr_quad_batch *batch);
void tr_batch_plots(const tr_quad_batch *batch);
void tr_batch_axes(const tr_quad_batch *batch);
void tr_batch_labels(const tr_quad_batch *batch);
void tr_batch_trails(const tr_quad_batch *batch);
void tr_batch_glows(const tr_quad_batch *batch);
void tr_batch_particles(const tr_quad_batch *batch);

/* Fills both overlays afresh, ready to draw. */
void tr_batch_all(const tr_quad_batch *batch);
