/* What a ray meets first, to the triangle. */
#pragma once

#include "scene/world.h"

typedef struct {
    tr_vec3 start, direction; /* of unit length */
    double reach;
    tr_node ignored; /* with its parts; may be TR_WORLD */
    bool solid_only;
} tr_ray;

typedef struct {
    tr_node piece; /* TR_WORLD if it meets nothing */
    double distance;
    tr_vec3 point, normal; /* which faces the ray's start */
} tr_hit;

/* Among the shown shapes, and the texts and pictures in the world. */
tr_hit tr_pick(const tr_world *world, const tr_ray *ray);
