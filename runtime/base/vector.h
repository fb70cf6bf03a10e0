/* Points and directions, in doubles. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define TR_PI 3.14159265358979323846

typedef struct {
    double x, y, z;
} tr_vec3;

#define TR_ZERO ((tr_vec3){0, 0, 0})
#define TR_ONES ((tr_vec3){1, 1, 1})
#define TR_AXIS_X ((tr_vec3){1, 0, 0})
#define TR_AXIS_Y ((tr_vec3){0, 1, 0})
#define TR_AXIS_Z ((tr_vec3){0, 0, 1})

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double tr_min(double a, double b)
{
    return a < b ? a : b;
}
static inline double tr_max(double a, double b)
{
    return a > b ? a : b;
}
static inline double tr_clamp(double value, double low, double high)
{
    return tr_min(tr_max(value, low), high);
}
/* Smoothstep: from 0 to 1 as `share` goes from 0 to 1, gently at both ends. */
static inline double tr_smooth(double share)
{
    return share * share * (3 - 2 * share);
}
static inline double tr_smooth_clamped(double share)
{
    return tr_smooth(tr_clamp(share, 0, 1));
}
static inline double tr_radians(double degrees)
{
    return degrees * (TR_PI / 180);
}
static inline double tr_degrees(double radians)
{
    return radians * (180 / TR_PI);
}

static inline tr_vec3 tr_add(tr_vec3 a, tr_vec3 b)
{
    return (tr_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline tr_vec3 tr_sub(tr_vec3 a, tr_vec3 b)
{
    return (tr_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline tr_vec3 tr_mul(tr_vec3 a, tr_vec3 b)
{
    return (tr_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}
static inline tr_vec3 tr_scale(tr_vec3 v, double factor)
{
    return (tr_vec3){v.x * factor, v.y * factor, v.z * factor};
}
static inline tr_vec3 tr_add_scaled(tr_vec3 a, tr_vec3 b, double factor)
{
    return tr_add(a, tr_scale(b, factor));
}
static inline tr_vec3 tr_mix(tr_vec3 from, tr_vec3 to, double share)
{
    return tr_add_scaled(from, tr_sub(to, from), share);
}
static inline tr_vec3 tr_abs(tr_vec3 v)
{
    return (tr_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}
static inline double tr_largest(tr_vec3 v)
{
    return tr_max(v.x, tr_max(v.y, v.z));
}
static inline double tr_dot(tr_vec3 a, tr_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tr_vec3 tr_cross(tr_vec3 a, tr_vec3 b)
{
    return (tr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double tr_length(tr_vec3 v)
{
    return sqrt(tr_dot(v, v));
}
static inline double tr_distance(tr_vec3 a, tr_vec3 b)
{
    return tr_length(tr_sub(a, b));
}
static inline bool tr_same(tr_vec3 a, tr_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline bool tr_finite(tr_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* False, with `v` untouched, if it has no direction. */
static inline bool tr_normalize(tr_vec3 *v)
{
    double length = tr_length(*v);
    if (!(length > 1e-150 && length < 1e150))
        return false;
    *v = (tr_vec3){v->x / length, v->y / length, v->z / length};
    return true;
}

static inline tr_vec3 tr_from_floats(const float v[3])
{
    return (tr_vec3){v[0], v[1], v[2]};
}

static inline void tr_to_floats(tr_vec3 v, float out[3])
{
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

/* Sheds the rounding left by arithmetic on numbers as large as `magnitude`, so that 6e-17 reads as 0 and
 * 1.4999999999999998 as 1.5. Any other value stays as it is. */
static inline double tr_tidy(double value, double magnitude)
{
    double rounded = round(value * 1e6) / 1e6;
    return (fabs(rounded - value) <= magnitude * 4e-15 ? rounded : value) + 0.0;
}
