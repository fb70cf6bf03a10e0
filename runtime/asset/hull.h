/* A simple convex shape that fits closely within the convex hull of a geometry's vertices. */
#pragma once

#include "asset/geometry.h"

enum { TR_HULL_CORNERS = 40 };

typedef struct {
    uint8_t corners[3]; /* anticlockwise from outside */
} tr_hull_face;

typedef struct {
    int corner_count, face_count;
    tr_vec3 corners[TR_HULL_CORNERS];
    tr_hull_face faces[2 * TR_HULL_CORNERS];
} tr_hull;

/* It has no faces if the geometry is flat. */
void tr_hull_build(const tr_geometry *geometry, tr_hull *hull);
