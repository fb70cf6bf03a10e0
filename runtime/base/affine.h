/* Transforms between frames. */
#pragma once

#include "base/rotation.h"

/* Scale, then turn, then move. */
typedef struct {
    tr_vec3 position;
    tr_quat orientation;
    tr_vec3 scale;
} tr_pose;

#define TR_REST_POSE ((tr_pose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

/* Where the unit axes and the origin go. Unlike a pose, it can hold the shear that nesting may produce. */
typedef struct {
    tr_vec3 x, y, z, origin;
} tr_affine;

#define TR_IDENTITY ((tr_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline tr_affine tr_affine_from_pose(const tr_pose *pose)
{
    tr_axes axes = tr_quat_axes(pose->orientation);
    return (tr_affine){tr_scale(axes.side, pose->scale.x), tr_scale(axes.up, pose->scale.y),
                       tr_scale(axes.forward, pose->scale.z), pose->position};
}

static inline tr_vec3 tr_affine_vector(const tr_affine *a, tr_vec3 v)
{
    return tr_add_scaled(tr_add_scaled(tr_scale(a->x, v.x), a->y, v.y), a->z, v.z);
}

static inline tr_vec3 tr_affine_point(const tr_affine *a, tr_vec3 point)
{
    return tr_add(tr_affine_vector(a, point), a->origin);
}

/* The transform that applies `inner`, and then `outer`. */
static inline tr_affine tr_affine_mul(const tr_affine *outer, const tr_affine *inner)
{
    return (tr_affine){tr_affine_vector(outer, inner->x), tr_affine_vector(outer, inner->y),
                       tr_affine_vector(outer, inner->z), tr_affine_point(outer, inner->origin)};
}

/* Negative for a mirror. */
static inline double tr_affine_determinant(const tr_affine *a)
{
    return tr_dot(a->x, tr_cross(a->y, a->z));
}

/* The vector that `a` takes to `v`; false if `a` flattens space. For a point, subtract the origin first:
 * that keeps its precision far from the world's origin, which an inverse matrix would not. */
bool tr_affine_solve(const tr_affine *a, tr_vec3 v, tr_vec3 *result);

/* `a` as seen from `frame`; false if `frame` flattens space. */
bool tr_affine_within(const tr_affine *frame, const tr_affine *a, tr_affine *result);

/* False if `a` is sheared or flat. A mirror becomes a negative X scale. */
bool tr_affine_to_pose(const tr_affine *a, tr_pose *pose);
