/* Orientations, as unit quaternions. Angles are degrees, by the right-hand rule. */
#pragma once

#include "base/vector.h"

typedef struct {
    double x, y, z, w;
} tr_quat;

#define TR_NO_TURN ((tr_quat){0, 0, 0, 1})

/* Where a rotation takes +X, +Y and +Z. */
typedef struct {
    tr_vec3 side, up, forward;
} tr_axes;

/* About the object's own Y, then X, then Z. */
typedef struct {
    double yaw, pitch, roll;
} tr_angles;

/* `a`, then `b` about the axes that `a` left. */
static inline tr_quat tr_quat_mul(tr_quat a, tr_quat b)
{
    return (tr_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline tr_quat tr_quat_inverse(tr_quat q)
{
    return (tr_quat){-q.x, -q.y, -q.z, q.w};
}

static inline double tr_quat_dot(tr_quat a, tr_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline tr_axes tr_quat_axes(tr_quat q)
{
    double xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z, xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    double wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (tr_axes){{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                     {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                     {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

static inline tr_vec3 tr_quat_rotate(tr_quat q, tr_vec3 v)
{
    tr_vec3 axis = {q.x, q.y, q.z}, twice = tr_scale(tr_cross(axis, v), 2);
    return tr_add(tr_add_scaled(v, twice, q.w), tr_cross(axis, twice));
}

static inline tr_quat tr_quat_normalized(tr_quat q)
{
    double length = sqrt(tr_quat_dot(q, q));
    if (!(length > 0))
        return TR_NO_TURN;
    return (tr_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

static inline tr_quat tr_quat_about(tr_vec3 unit_axis, double degrees)
{
    if (fabs(degrees) > 360)
        degrees = remainder(degrees, 720);
    double half = tr_radians(degrees / 2);
    /* Half and whole turns come out exact, so that facing backwards leaves no trace of rounding. */
    double sine = fabs(degrees) == 360 ? 0 : sin(half), cosine = fabs(degrees) == 180 ? 0 : cos(half);
    return (tr_quat){unit_axis.x * sine, unit_axis.y * sine, unit_axis.z * sine, cosine};
}

tr_quat tr_quat_from_axes(tr_axes axes);
tr_quat tr_quat_from_angles(tr_angles angles);

/* Pitch within ±90, the others within ±180. At the vertical, roll is 0. */
tr_angles tr_quat_angles(tr_quat q);

/* Spherical linear interpolation: at even speed, the short way round. */
tr_quat tr_quat_mix(tr_quat from, tr_quat to, double share);
double tr_quat_degrees_between(tr_quat a, tr_quat b);

/* Right-handed unit axes along `forward`, leaning towards `up`; where those two are parallel, `spare_side` decides.
 * False if there is no forward. */
bool tr_axes_facing(tr_vec3 forward, tr_vec3 up, tr_vec3 spare_side, tr_axes *axes);
