/* From the geometry that a reader gathered to one fit for the model. */
#pragma once

#include "import/job.h"

/* How normals are made for the vertices whose own is zero. */
typedef struct {
    double crease;          /* in degrees: faces that meet more sharply keep their edge */
    const uint32_t *groups; /* or NULL: a bit mask for each triangle, and only those that share a bit are smoothed */
} tr_smoothing;

#define TR_USUAL_SMOOTHING ((tr_smoothing){44})

/* Takes the geometry, whose indices must be in range. Makes its normals, drops faces with absurd corners, welds and
 * finishes it, and returns its index in the model; or TR_NONE if nothing is left. Its vertices are measured from
 * `origin`, and tr_add_node puts them back in place. */
uint32_t tr_add_shape(tr_import_job *job, tr_geometry *geometry, tr_vec3 origin, tr_smoothing smoothing);

/* A skin: begin once the vertices are there, add to each influence, which keeps its four largest weights, and finish
 * once the joints are listed. */
void tr_begin_influences(tr_geometry *geometry);
void tr_add_influence(tr_influence *influence, size_t joint, double weight);
void tr_finish_influences(tr_geometry *geometry);

static inline tr_topology tr_topology_of_face(size_t corners)
{
    return corners == 1 ? TR_POINTS : corners == 2 ? TR_LINES : TR_TRIANGLES;
}

/* As tr_geometry_add_polygon, but quick for triangles, and in bounded time for any polygon. A geometry of lines or
 * points takes the corners as they are. */
void tr_add_face(tr_geometry *geometry, const uint32_t *corners, size_t count);
