/* Lines in the world. Their quads stay on the GPU, in batches of many lines, until the lines or the view change. */
#pragma once

#include "render/overlay/stroke.h"

/* A polyline whose points, and colours if it has them, start at those places in its batch's arrays. */
typedef struct {
    tr_polyline line;
    size_t first_point, first_color;
    bool has_colors;
} tr_batched_line;

typedef struct {
    uint64_t digest; /* of the lines that it was made from */
    TR_ARRAY(tr_batched_line) lines;
    TR_ARRAY(tr_vec3) points;
    TR_ARRAY(tr_color) colors;
    tr_box bounds;
    uint64_t stroked_digest; /* of the lines and the pass that `corners` are for */
    tr_stroke_corners corners;
    GLuint vertex_array, vertices, indices;
    size_t chosen;  /* how many quads `indices` holds */
    size_t opaque;  /* how many of those, which come first, may have opaque pixels */
    bool is_in_use; /* in this drawing */
} tr_line_batch;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_line_batch) batches; /* the first is for tr_lines_add, and the others for line objects */
    tr_nodes members;                /* of the batch being gathered */
    double nearest;                  /* how far ahead of the eye those in view begin */
    size_t visible, visible_quads;
    tr_pixel_box changed; /* holds the quads that came or went in the last stroking */
    tr_stroker stroker;
    TR_ARRAY(uint32_t) indices;
} tr_lines;

/* Begins a drawing, by forgetting what was added to the last. */
void tr_lines_begin(tr_lines *lines);

/* Copies it. */
void tr_lines_add(tr_lines *lines, const tr_polyline *line);

/* Adds the world's line objects, and culls the batches. */
void tr_lines_gather(tr_lines *lines, const tr_world *world, const tr_view *view, const tr_region *frustum);

typedef struct {
    const tr_view *view;
    int width, height;   /* in pixels */
    double width_share;  /* of the picture's height, that ten units of a line's width come to; at most 1 */
    unsigned atmosphere; /* TR_ATMOSPHERE and TR_ORTHO, where they apply */
} tr_line_pass;

/* Differs between passes that put a line on different pixels. */
uint64_t tr_line_pass_digest(const tr_line_pass *pass);

/* After gathering: makes the quads of the batches whose lines or pass have changed. */
void tr_lines_stroke(tr_lines *lines, const tr_line_pass *pass);

/* Before drawing: chooses the quads that may touch that part of the picture. */
void tr_lines_choose(tr_lines *lines, const tr_line_pass *pass, tr_pixel_box part);

/* A line's opaque pixels write depth. Its edges, and all of a translucent line, are blended over what is behind. */
typedef enum { TR_OPAQUE_LINE_PIXELS, TR_BLENDED_LINE_PIXELS } tr_line_pixels;

/* Returns the number of draws. */
size_t tr_lines_draw(const tr_lines *lines, tr_programs *programs, const tr_line_pass *pass, tr_line_pixels pixels);

void tr_lines_free(tr_lines *lines);
