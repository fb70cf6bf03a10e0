/* Finds the best of a geometry's triangles, by any measure, through a bounding volume hierarchy. */
#pragma once

#include "asset/geometry.h"

/* Begin a caller's own struct with it, and cast. */
typedef struct tr_triangle_search {
    /* No triangle within the box scores less. */
    double (*bound)(const struct tr_triangle_search *search, tr_box box);
    /* Lowers `best` if the triangle beats it. */
    void (*offer)(struct tr_triangle_search *search, const tr_vec3 corners[3]);
    double best;
    const uint32_t *vertices; /* the indices of the triangle on offer, or NULL if it is a box's */
} tr_triangle_search;

/* Among the triangles as `frame` places them, the most promising first, and giving up after about `most`. The first
 * search builds the geometry's hierarchy of boxes, so a geometry belongs to one thread from then on. */
void tr_search_geometry(tr_geometry *geometry, const tr_affine *frame, size_t most, tr_triangle_search *search);

/* Every triangle, with the geometry's vertices moved to `vertices`. */
void tr_search_posed(const tr_geometry *geometry, const tr_morph_vertex *vertices, const tr_affine *frame,
                     tr_triangle_search *search);

void tr_search_box(const tr_oriented_box *box, tr_triangle_search *search);
