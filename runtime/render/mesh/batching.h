/* Dynamic batching: small meshes are transformed on the CPU and sent together, without the triangles that cannot show.
 * Software OpenGL pays for every instance and every triangle that it is handed, so there this is several times as fast
 * as instancing. */
#pragma once

#include "render/gpu/geometry.h"
#include "render/mesh/draw_list.h"

typedef struct {
    float position[3], normal[3];
} tr_merged_vertex;

/* Zeroed is ready. */
typedef struct {
    TR_ARRAY(tr_merged_vertex) vertices;
    TR_ARRAY(float) colors; /* `color_rows` rows of four for each of the first `colored` vertices */
    size_t color_rows, colored;
    const tr_item *last; /* its material is that of the rest */
    TR_ARRAY(uint16_t) indices;
    GLuint vertex_array, vertex_buffer, color_buffer, index_buffer;
    const tr_pixel_grid *grid; /* the owner's to set, while it holds for what is drawn */
} tr_batcher;

/* Draws the items, all `physical` or none, with the program in use, and returns the number of draws. `viewer` is the
 * eye and 1, or the direction to a far light and 0. */
size_t tr_batcher_draw(tr_batcher *batcher, tr_gpu_cache *cache, const tr_sorted_item *items, size_t count,
                       const float viewer[4]);
void tr_batcher_free(tr_batcher *batcher);
