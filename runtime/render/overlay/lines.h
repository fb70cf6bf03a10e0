/* Lines and arrows. Their segments stay on the GPU, in batches of many lines, and the vertex shader widens them. */
#pragma once

#include "render/gpu/program.h"
#include "scene/view.h"

typedef struct {
    uint64_t digest; /* of the lines that it was made from */
    GLuint vertex_array, vertices, indices;
    size_t segments;
    tr_box bounds;
    double widest;
    bool is_in_view;
} tr_line_batch;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_line_batch) batches;
    tr_nodes members; /* of the batch being gathered */
    double nearest;   /* how far ahead of the eye those in view begin */
    size_t visible;
} tr_lines;

/* Remakes the batches whose lines have changed, and culls the batches. */
void tr_lines_gather(tr_lines *lines, const tr_world *world, const tr_view *view, const tr_region *frustum);

typedef struct {
    const tr_view *view;
    int width, height;   /* in pixels */
    double width_share;  /* of the picture's height, that ten units of a line's width come to; at most 1 */
    unsigned atmosphere; /* TR_ATMOSPHERE or 0 */
} tr_line_pass;

/* A line's opaque pixels write depth. Its edges, and all of a translucent line, are blended over what is behind. */
typedef enum { TR_OPAQUE_LINE_PIXELS, TR_BLENDED_LINE_PIXELS } tr_line_pixels;

/* Returns the number of draws. */
size_t tr_lines_draw(const tr_lines *lines, tr_programs *programs, const tr_line_pass *pass, tr_line_pixels pixels);

void tr_lines_free(tr_lines *lines);
