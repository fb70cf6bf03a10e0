/* Monotone cubic Hermite interpolation, with Fritsch and Carlson's limit on slopes. The curve has no corners, starts
 * and ends at rest, never overshoots a keyframe, and stays still between equal ones. */
#include "animation/curve.h"

#include <string.h>

/* How many keyframes are at or before the time. */
static size_t count_reached(const tr_curve *curve, double time)
{
    size_t low = 0;
    for (size_t high = curve->keys.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (curve->keys.items[middle].time <= time + TR_INSTANT)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void tr_curve_add(tr_curve *curve, tr_keyframe key)
{
    key.value = tr_value_keep(curve->type, &key.value);
    size_t place = count_reached(curve, key.time);
    if (place && curve->keys.items[place - 1].time >= key.time - TR_INSTANT) {
        tr_value_drop(curve->type, &curve->keys.items[--place].value);
    } else {
        TR_PUSH(curve->keys, key);
        memmove(curve->keys.items + place + 1, curve->keys.items + place, (curve->keys.count - 1 - place) * sizeof key);
    }
    curve->keys.items[place] = key;
}

void tr_curve_free(tr_curve *curve)
{
    TR_EACH (key, curve->keys)
        tr_value_drop(curve->type, &key->value);
    free(curve->keys.items);
}

static bool is_inner(const tr_curve *curve, const tr_keyframe *key)
{
    return key > curve->keys.items && key < curve->keys.items + curve->keys.count - 1 && !key[-1].value.unset &&
           !key[1].value.unset;
}

static double component(const tr_curve *curve, const tr_keyframe *key, size_t index)
{
    tr_numbers numbers = tr_value_components(curve->type, &key->value);
    return index < numbers.count ? numbers.items[index] : 0;
}

/* More than three times a side's own rate would overshoot on that side. */
static double limit_for(double rate_in, double rate_out)
{
    return 3 * tr_min(fabs(rate_in), fabs(rate_out));
}

static double slope_at(const tr_curve *curve, const tr_keyframe *key, size_t index)
{
    if (!is_inner(curve, key))
        return 0;
    double before = key->time - key[-1].time, after = key[1].time - key->time, here = component(curve, key, index);
    double in = (here - component(curve, key - 1, index)) / before,
           out = (component(curve, key + 1, index) - here) / after;
    double limit = in * out > 0 ? limit_for(in, out) : 0;
    return tr_clamp((in * after + out * before) / (before + after), -limit, limit);
}

static tr_value numbers_between(const tr_curve *curve, const tr_keyframe *from, double t, double *buffer)
{
    const tr_keyframe *to = from + 1;
    size_t count = (size_t)tr_max((double)tr_value_components(curve->type, &from->value).count,
                                  (double)tr_value_components(curve->type, &to->value).count);
    for (size_t i = 0; i < count; i++) {
        double first = component(curve, from, i), rise = component(curve, to, i) - first;
        double bend = slope_at(curve, from, i) * (1 - t) - slope_at(curve, to, i) * t;
        buffer[i] = first + rise * t * t * (3 - 2 * t) + bend * (to->time - from->time) * t * (1 - t);
    }
    return tr_value_from_components(curve->type, buffer, count);
}

static tr_quat orientation_of(const tr_keyframe *key)
{
    return tr_quat_normalized(key->value.quaternion);
}

/* Degrees a second about each of the object's own axes, on the way to the next keyframe. */
static tr_vec3 spin_after(const tr_keyframe *key)
{
    tr_quat from = orientation_of(key), to = orientation_of(key + 1), turn = tr_quat_mul(tr_quat_inverse(from), to);
    tr_vec3 axis = {turn.x, turn.y, turn.z};
    tr_normalize(&axis);
    return tr_scale(axis, copysign(tr_quat_degrees_between(from, to), turn.w) / (key[1].time - key->time));
}

/* A Bézier control point: where the keyframe's tangent would have turned the object after so many seconds. */
static tr_quat control_point(const tr_curve *curve, const tr_keyframe *key, double seconds)
{
    if (!is_inner(curve, key))
        return orientation_of(key);
    double before = key->time - key[-1].time, after = key[1].time - key->time;
    tr_vec3 in = spin_after(key - 1), out = spin_after(key), axis = tr_mix(in, out, before / (before + after));
    double rate = tr_dot(in, out) < 0 ? 0 : tr_min(tr_length(axis), limit_for(tr_length(in), tr_length(out)));
    tr_normalize(&axis);
    return tr_quat_mul(orientation_of(key), tr_quat_about(axis, rate * seconds));
}

/* A cubic Bézier curve on quaternions, by de Casteljau's algorithm with slerp (Shoemake). */
static tr_value turn_between(const tr_curve *curve, const tr_keyframe *from, double t)
{
    double third = (from[1].time - from->time) / 3;
    tr_quat q[] = {orientation_of(from), control_point(curve, from, third), control_point(curve, from + 1, -third),
                   orientation_of(from + 1)};
    for (int count = 3; count > 0; count--)
        for (int i = 0; i < count; i++)
            q[i] = tr_quat_mix(q[i], q[i + 1], t);
    return (tr_value){.quaternion = q[0]};
}

tr_value tr_curve_value(const tr_curve *curve, double time, double *buffer)
{
    size_t reached = count_reached(curve, time);
    const tr_keyframe *from = &curve->keys.items[reached ? reached - 1 : 0], *to = from + 1;
    if (reached == curve->keys.count || time <= from->time + TR_INSTANT || !tr_type_is_gradual(curve->type) ||
        from->value.unset || to->value.unset)
        return from->value;
    double t = (time - from->time) / (to->time - from->time);
    if (to->eased)
        return tr_value_mix(curve->type, &from->value, &to->value, tr_ease_apply(to->ease, t), buffer);
    return curve->type->kind == TR_QUATERNION ? turn_between(curve, from, t) : numbers_between(curve, from, t, buffer);
}
