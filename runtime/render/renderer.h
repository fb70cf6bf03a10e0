/* Draws a world. Every function needs the OpenGL context that the renderer was made in to be current. */
#pragma once

#include "base/jobs.h"
#include "render/overlay/panel.h"
#include "render/typesetter.h"
#include "scene/view.h"

typedef struct tr_renderer tr_renderer;

typedef enum {
    TR_LOW_QUALITY, /* no shadows or antialiasing; sunlight is worked out for each vertex */
    TR_HIGH_QUALITY,
} tr_quality;

typedef struct {
    tr_view view;
    int width, height;
    tr_quality quality;
    const tr_world *preview; /* a second world, drawn into the first and lit by it; or NULL */
    bool is_hurried;         /* do not wait for scenery that is still being built; a film does wait */
    double sharpness;    /* resolution scale of the world, if between 0 and 1; screen overlays keep full resolution */
    tr_extent page_size; /* in a page, the picture's size in CSS pixels */
    /* With a count above 1, the picture is the mean of that many drawings, which differ in their places in the pixel
     * and on the lens. They must be drawn in order, from 0, and there is no picture until the last. */
    int sample, sample_count;
} tr_shot;

/* Of the view itself, without the shadow maps. */
typedef struct {
    size_t visible, draws, triangles;
    bool is_incomplete; /* a hurried shot that should be drawn again */
} tr_render_counts;

/* With no typesetter, it draws no text. */
tr_renderer *tr_renderer_create(const tr_typesetter *typesetter);
void tr_renderer_destroy(tr_renderer *renderer);

/* Lets go of all that it has made in OpenGL, as when the context is lost. The next drawing makes it again. */
void tr_renderer_forget(tr_renderer *renderer);

/* Borrowed until it is destroyed. With none, it makes scenery as it draws. */
void tr_renderer_set_job_system(tr_renderer *renderer, const tr_job_system *job_system);

bool tr_renderer_is_software(const tr_renderer *renderer);

/* Small meshes are batched on software OpenGL and instanced on a GPU; this overrides that. */
void tr_renderer_set_merging(tr_renderer *renderer, bool merge);

/* Unless its alpha is 0, this colour is behind the world. The background colour still sets the light and the inks. */
void tr_renderer_set_backing(tr_renderer *renderer, tr_color color);

/* Draws off screen, into a picture that can then be presented or read. */
bool tr_renderer_draw(tr_renderer *renderer, const tr_world *world, const tr_shot *shot, tr_render_counts *counts,
                      tr_error *err);

/* An empty panel whose texts this renderer measures. */
tr_panel tr_renderer_panel(tr_renderer *renderer);

/* Over the last picture drawn. */
void tr_renderer_draw_panel(tr_renderer *renderer, const tr_panel *panel);

/* Into the window's back buffer. */
void tr_renderer_present(const tr_renderer *renderer);

/* Waits until OpenGL has finished drawing. */
void tr_renderer_finish(const tr_renderer *renderer);

/* Four bytes a pixel, of which the last means nothing, from the bottom row up. */
void tr_renderer_read(const tr_renderer *renderer, uint8_t *pixels);

/* How many geometries, images and texts it holds copies of. */
size_t tr_renderer_cached(const tr_renderer *renderer);
