/* The primitive shapes that scripts create. */
#pragma once

#include "asset/geometry.h"

typedef enum { TR_CUBE, TR_SPHERE, TR_PYRAMID, TR_CYLINDER, TR_DISC, TR_TORUS } tr_shape;

/* `size` holds the arguments of the command that makes the shape, in order, then zeros. */
typedef struct {
    tr_shape shape;
    double size[3];
} tr_primitive;

/* Whether the command that makes the shape could have given these sizes. */
bool tr_primitive_is_sound(const tr_primitive *primitive);

/* The same shape at unit size, and the stretch that takes it to this one's. All cubes share one unit shape. */
tr_primitive tr_primitive_unit(const tr_primitive *primitive, tr_vec3 *stretch);

/* Builds a unit shape. */
tr_geometry *tr_primitive_build(const tr_primitive *unit);
