/* Lines and arrows. Their segments stay on the GPU, in batches of many lines, and the vertex shader widens them. */
#pragma once

#include "render/gpu/program.h"
#include "render/projection.h"

/* What is kept of a segment, to tell whether it has changed and where it is drawn. */
typedef struct {
    uint64_t digest;
    tr_vec3 ends[2];
    float width;
    bool has_head;
} tr_line_segment;

typedef struct {
    uint64_t digest; /* of the lines that it was made from */
    GLuint vertex_array, vertices, indices;
    TR_ARRAY(tr_line_segment) segments;
    TR_ARRAY(tr_pixel_box) covered; /* by each segment */
    uint64_t covered_digest;        /* of the pass that those are for; or 0 */
    size_t chosen;                  /* how many segments `indices` holds */
    tr_box bounds;
    double widest;
    bool is_in_view;
} tr_line_batch;

/* The segments that have come or gone. */
typedef struct {
    tr_box bounds;
    double widest;
    bool has_head;
} tr_line_changes;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_line_batch) batches;
    tr_nodes members; /* of the batch being gathered */
    double nearest;   /* how far ahead of the eye those in view begin */
    size_t visible, visible_segments;
    tr_line_changes changes; /* in the last gathering */
    TR_ARRAY(uint32_t) indices;
} tr_lines;

/* Remakes the batches whose lines have changed, and culls the batches. */
void tr_lines_gather(tr_lines *lines, const tr_world *world, const tr_view *view, const tr_region *frustum);

typedef struct {
    const tr_view *view;
    int width, height;   /* in pixels */
    double width_share;  /* of the picture's height, that ten units of a line's width come to; at most 1 */
    unsigned atmosphere; /* TR_ATMOSPHERE or 0 */
} tr_line_pass;

/* Differs between passes that put a line on different pixels. */
uint64_t tr_line_pass_digest(const tr_line_pass *pass);

/* How many pixels a segment of that -width may reach from the straight line between its ends. */
double tr_line_reach(const tr_line_pass *pass, double width, bool has_head);

/* Before drawing: chooses the segments that may touch that part of the picture. */
void tr_lines_choose(tr_lines *lines, const tr_line_pass *pass, tr_pixel_box part);

/* A line's opaque pixels write depth. Its edges, and all of a translucent line, are blended over what is behind. */
typedef enum { TR_OPAQUE_LINE_PIXELS, TR_BLENDED_LINE_PIXELS } tr_line_pixels;

/* Returns the number of draws. */
size_t tr_lines_draw(const tr_lines *lines, tr_programs *programs, const tr_line_pass *pass, tr_line_pixels pixels);

void tr_lines_free(tr_lines *lines);
