/* Inverting and decomposing transforms. */
#include "base/affine.h"

bool tr_affine_solve(const tr_affine *a, tr_vec3 v, tr_vec3 *result)
{
    double determinant = tr_affine_determinant(a);
    if (determinant == 0)
        return false;
    tr_vec3 solved = {tr_dot(v, tr_cross(a->y, a->z)) / determinant, tr_dot(v, tr_cross(a->z, a->x)) / determinant,
                      tr_dot(v, tr_cross(a->x, a->y)) / determinant};
    if (!tr_finite(solved))
        return false;
    *result = solved;
    return true;
}

bool tr_affine_within(const tr_affine *frame, const tr_affine *a, tr_affine *result)
{
    return tr_affine_solve(frame, a->x, &result->x) && tr_affine_solve(frame, a->y, &result->y) &&
           tr_affine_solve(frame, a->z, &result->z) &&
           tr_affine_solve(frame, tr_sub(a->origin, frame->origin), &result->origin);
}

bool tr_affine_to_pose(const tr_affine *a, tr_pose *pose)
{
    const double square_enough = 1e-7;
    tr_axes axes = {a->x, a->y, a->z};
    if (!tr_normalize(&axes.side) || !tr_normalize(&axes.up) || !tr_normalize(&axes.forward))
        return false;
    tr_vec3 skew = {tr_dot(axes.side, axes.up), tr_dot(axes.up, axes.forward), tr_dot(axes.forward, axes.side)};
    if (tr_largest(tr_abs(skew)) > square_enough)
        return false;
    double handedness = tr_affine_determinant(a) < 0 ? -1 : 1;
    axes.side = tr_scale(axes.side, handedness);
    *pose =
        (tr_pose){a->origin, tr_quat_from_axes(axes), {handedness * tr_length(a->x), tr_length(a->y), tr_length(a->z)}};
    return true;
}
