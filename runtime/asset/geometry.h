/* Vertices and triangles, shared by reference count. Filled in once, finished, and then never changed. */
#pragma once

#include "base/memory.h"
#include "base/volume.h"

typedef struct {
    float position[3], normal[3], uv[2];
    uint8_t color[4]; /* sRGB */
} tr_vertex;

typedef struct tr_geometry {
    TR_ARRAY(tr_vertex) vertices;
    TR_ARRAY(uint32_t) indices; /* three to a triangle, anticlockwise seen from the front */
    bool two_sided;
    bool colored, translucent; /* some vertex is not white; not opaque */
    tr_box bounds;

    struct tr_geometry *coarser; /* owned: a stand-in for when it is small on screen, or NULL */
    double error;                /* how far this one strays from the true surface */
    bool straight_along_z;       /* so stretching it that way adds no error */

    uint32_t references;
    uint32_t serial; /* order of first use in a world, which makes the drawing order repeatable */
} tr_geometry;

/* Empty, with one reference. */
tr_geometry *tr_geometry_create(void);
tr_geometry *tr_geometry_retain(tr_geometry *geometry);
void tr_geometry_release(tr_geometry *geometry);

/* Adds a white vertex and returns its index. */
uint32_t tr_geometry_add_vertex(tr_geometry *geometry, tr_vec3 position, tr_vec3 normal, double u, double v);
void tr_geometry_add_triangle(tr_geometry *geometry, uint32_t a, uint32_t b, uint32_t c);

/* Splits a flat polygon, convex or not, into `count - 2` triangles. */
void tr_geometry_add_polygon(tr_geometry *geometry, const uint32_t *corners, size_t count);

/* Works out normals: smooth across shared vertices, or flat, which gives each triangle its own vertices. */
void tr_geometry_shade(tr_geometry *geometry, bool smooth);

/* Sets `bounds`, `colored` and `translucent`. */
void tr_geometry_finish(tr_geometry *geometry);

/* Twice the area, along the normal. */
tr_vec3 tr_geometry_face_vector(const tr_geometry *geometry, const uint32_t triangle[3]);
