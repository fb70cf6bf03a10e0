/* Conversions between quaternions, axes and Euler angles. */
#include "base/rotation.h"

static const double PARALLEL = 1e-9;

tr_quat tr_quat_from_axes(tr_axes axes)
{
    tr_vec3 s = axes.side, u = axes.up, f = axes.forward;
    /* Shepperd's method. Each branch is the quaternion times one of its own components; the largest loses least to
     * rounding. */
    tr_quat q;
    if (s.x + u.y + f.z > 0)
        q = (tr_quat){u.z - f.y, f.x - s.z, s.y - u.x, 1 + s.x + u.y + f.z};
    else if (s.x >= u.y && s.x >= f.z)
        q = (tr_quat){1 + s.x - u.y - f.z, u.x + s.y, f.x + s.z, u.z - f.y};
    else if (u.y >= f.z)
        q = (tr_quat){u.x + s.y, 1 - s.x + u.y - f.z, f.y + u.z, f.x - s.z};
    else
        q = (tr_quat){f.x + s.z, f.y + u.z, 1 - s.x - u.y + f.z, s.y - u.x};
    return tr_quat_normalized(q);
}

tr_quat tr_quat_from_angles(tr_angles angles)
{
    tr_quat heading = tr_quat_mul(tr_quat_about(TR_AXIS_Y, angles.yaw), tr_quat_about(TR_AXIS_X, angles.pitch));
    return tr_quat_mul(heading, tr_quat_about(TR_AXIS_Z, angles.roll));
}

/* Rounding must not decide whether facing backwards reads as 180 or -180. */
static double angle_of(double sine, double cosine)
{
    double degrees = tr_degrees(atan2(sine, cosine));
    return degrees < -180 + 1e-11 ? 180 : degrees;
}

tr_angles tr_quat_angles(tr_quat q)
{
    tr_axes axes = tr_quat_axes(q);
    double level = hypot(axes.forward.x, axes.forward.z), pitch = angle_of(-axes.forward.y, level);
    if (level < PARALLEL)
        return (tr_angles){angle_of(-axes.side.z, axes.side.x), pitch, 0};
    return (tr_angles){angle_of(axes.forward.x, axes.forward.z), pitch, angle_of(axes.side.y, axes.up.y)};
}

tr_quat tr_quat_mix(tr_quat from, tr_quat to, double share)
{
    double cosine = tr_quat_dot(from, to), a = 1 - share, b = share;
    if (fabs(cosine) < 0.99999) {
        double arc = acos(fabs(cosine));
        a = sin(a * arc);
        b = sin(b * arc);
    }
    if (cosine < 0)
        b = -b;
    return tr_quat_normalized(
        (tr_quat){a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z, a * from.w + b * to.w});
}

double tr_quat_degrees_between(tr_quat a, tr_quat b)
{
    tr_quat step = tr_quat_mul(tr_quat_inverse(a), b);
    return 2 * tr_degrees(atan2(tr_length((tr_vec3){step.x, step.y, step.z}), fabs(step.w)));
}

static bool unit_cross(tr_vec3 a, tr_vec3 unit_b, tr_vec3 *result)
{
    if (!tr_normalize(&a))
        return false;
    *result = tr_cross(a, unit_b);
    return tr_length(*result) > PARALLEL && tr_normalize(result);
}

bool tr_axes_facing(tr_vec3 forward, tr_vec3 up, tr_vec3 spare_side, tr_axes *axes)
{
    if (!tr_normalize(&forward))
        return false;
    const tr_vec3 leanings[] = {up, tr_cross(forward, spare_side), TR_AXIS_Z, TR_AXIS_Y};
    tr_vec3 side = TR_AXIS_X;
    for (int i = 0; i < 4; i++)
        if (unit_cross(leanings[i], forward, &side))
            break;
    /* Crossing twice squares up a side that came from nearly parallel vectors. */
    up = tr_cross(forward, side);
    tr_normalize(&up);
    *axes = (tr_axes){tr_cross(up, forward), up, forward};
    return true;
}
