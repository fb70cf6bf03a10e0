/* Vertices and the triangles, lines or points on them, shared by reference count. Filled in once, finished, and then
 * never changed. */
#pragma once

#include "asset/model_material.h"
#include "base/volume.h"

typedef struct {
    float position[3], normal[3];
    float uv[2];      /* from the picture's top left */
    uint8_t color[4]; /* sRGB */
} tr_vertex;

typedef struct {
    float direction[3];
    float sign; /* 1 or -1: the bitangent is cross(normal, direction) * sign, and points to the top of the picture */
} tr_tangent;

typedef struct {
    float uv[2];
} tr_uv;

typedef enum { TR_TRIANGLES, TR_LINES, TR_POINTS } tr_topology;

static inline size_t tr_corners_of(tr_topology topology)
{
    return 3 - (size_t)topology;
}

/* A skinned vertex goes where its joints take it, whatever the frame of the node that holds the geometry. */
typedef struct {
    uint32_t node;          /* in the model */
    tr_affine inverse_bind; /* from the geometry's frame to the joint's */
    tr_box bounds;          /* of the vertices that it moves, in the geometry's frame */
} tr_joint;

/* The weights add up to 1; or to 0, for a vertex that stays in the geometry's frame. */
typedef struct {
    uint16_t joints[4];
    float weights[4];
} tr_influence;

typedef struct {
    float position[3], normal[3];
} tr_morph_vertex;

enum { TR_MAX_MORPHS = 1024 };

typedef struct {
    float weight;                        /* until something sets it */
    TR_ARRAY(tr_morph_vertex) shifts;    /* added to each vertex, times the weight */
    tr_box bounds;                       /* of the shifts */
    TR_ARRAY(tr_tangent) tangent_shifts; /* none, or one for each of the geometry's tangents; signs are ignored */
} tr_morph;

typedef struct tr_geometry {
    tr_topology topology;
    TR_ARRAY(tr_vertex) vertices;
    TR_ARRAY(uint32_t) indices;    /* three to a triangle, anticlockwise seen from the front */
    TR_ARRAY(tr_tangent) tangents; /* none, or one for each vertex */
    TR_ARRAY(tr_uv) second_uvs;    /* the same */
    bool two_sided;
    bool colored, translucent; /* some vertex is not white; not opaque */
    tr_box bounds;
    tr_model_material *material; /* owned, or NULL for a primitive */

    TR_ARRAY(tr_joint) joints;
    TR_ARRAY(tr_influence) influences; /* one for each vertex, if there are joints */
    tr_box unskinned_bounds;           /* of the vertices that no joint moves */
    TR_ARRAY(tr_morph) morphs;

    struct tr_geometry *coarser; /* owned: a stand-in for when it is small on screen, or NULL */
    double error;                /* how far this one strays from the true surface */
    bool straight_along_z;       /* so stretching it that way adds no error */

    /* Only a cache, which triangle_tree.c fills in when it first needs it. */
    TR_ARRAY(struct tr_triangle_branch) branches;
    uint32_t *leaves;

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

/* Works out normals: smooth across shared vertices, or flat, which gives each triangle its own vertices, with all that
 * they have. */
void tr_geometry_shade(tr_geometry *geometry, bool smooth);

/* Sets all the bounds, `colored` and `translucent`. */
void tr_geometry_finish(tr_geometry *geometry);

/* Twice the area, along the normal. */
tr_vec3 tr_geometry_face_vector(const tr_geometry *geometry, const uint32_t triangle[3]);
