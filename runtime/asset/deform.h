/* Geometry as its joints and morphs shape it. */
#pragma once

#include "asset/geometry.h"

/* Zeroed is empty. Keep one, and it stops allocating. */
typedef struct {
    TR_ARRAY(tr_affine) joints; /* for each of the geometry's: from its frame to its frame */
    const double *weights;      /* borrowed: one for each morph */
} tr_deformation;

static inline bool tr_geometry_deforms(const tr_geometry *geometry)
{
    return geometry->joints.count || geometry->morphs.count;
}

/* Holds every vertex, at a cost that follows the joints and not the vertices. */
tr_box tr_deformed_bounds(const tr_geometry *geometry, const tr_deformation *deformation);

/* Writes each vertex's position and normal. The normals are not of unit length. */
void tr_deform(const tr_geometry *geometry, const tr_deformation *deformation, tr_morph_vertex *vertices);

/* The same for each of its tangents. */
void tr_deform_tangents(const tr_geometry *geometry, const tr_deformation *deformation, tr_tangent *tangents);
