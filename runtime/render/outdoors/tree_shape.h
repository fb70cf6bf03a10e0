/* The meshes of trees: each is one unit tall, and stands on the origin. */
#pragma once

#include "base/memory.h"

/* The first half are spruce, and the rest birch, as in tree.vert.glsl. */
enum { TR_TREE_VARIANTS = 8 };

/* No crown reaches further from its trunk. That shader has these too. */
#define TR_SPRUCE_REACH 0.2
#define TR_BIRCH_REACH 0.25

typedef struct {
    float position[3];
    float normal[3]; /* for foliage, mostly that of the crown as a whole */
    float uv[2];
    float openness;  /* how much light gets in */
    float leafiness; /* 0 for wood, up to 1 where it flutters most */
} tr_tree_vertex;

typedef struct {
    TR_ARRAY(tr_tree_vertex) vertices;
    TR_ARRAY(uint16_t) indices;
} tr_tree_mesh;

/* Appends it. */
void tr_shape_tree(tr_tree_mesh *mesh, int variant);
