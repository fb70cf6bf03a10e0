#include "collision/sweep.h"

enum { MOST_STEPS = 32, POINT_REFINEMENTS = 4 };

/* The shares of a move during which no axis tried so far separates two boxes. */
typedef struct {
    double enter, leave;
} time_interval;

/* Whether it changes its axes, and not only its place. */
static bool changes_axes(const tr_sweep *sweep)
{
    return !tr_same(sweep->from.x, sweep->to.x) || !tr_same(sweep->from.y, sweep->to.y) ||
           !tr_same(sweep->from.z, sweep->to.z);
}

tr_box tr_sweep_bounds(const tr_sweep *sweep)
{
    return tr_box_join(tr_box_transformed(sweep->box, &sweep->from), tr_box_transformed(sweep->box, &sweep->to));
}

static tr_vec3 centre_of(const tr_oriented_box *box)
{
    return tr_affine_point(&box->frame, tr_box_centre(box->box));
}

static tr_vec3 centre_at(const tr_sweep *sweep, double fraction)
{
    tr_oriented_box box = tr_sweep_at(sweep, fraction);
    return centre_of(&box);
}

static tr_vec3 half_sides(const tr_oriented_box *box)
{
    const tr_affine *frame = &box->frame;
    return tr_mul(tr_box_half(box->box), (tr_vec3){tr_length(frame->x), tr_length(frame->y), tr_length(frame->z)});
}

static bool clip_interval(time_interval *interval, double apart, double move, double reach)
{
    if (move == 0)
        return fabs(apart) <= reach;
    double first = (-reach - apart) / move, second = (reach - apart) / move;
    interval->enter = tr_max(tr_min(first, second), interval->enter);
    interval->leave = tr_min(tr_max(first, second), interval->leave);
    return interval->enter <= interval->leave;
}

/* `b` starts `apart` from `a`, and that changes by `move`. The world's axes serve for boxes that are scaled flat. */
static bool swept_sat(const tr_oriented_box *a, const tr_oriented_box *b, tr_vec3 apart, tr_vec3 move, double margin,
                      double *fraction)
{
    tr_vec3 edges[] = {a->frame.x, a->frame.y, a->frame.z, b->frame.x, b->frame.y, b->frame.z};
    tr_vec3 axes[18] = {TR_AXIS_X, TR_AXIS_Y, TR_AXIS_Z};
    int count = 3;
    for (int i = 0; i < 6; i++)
        for (int k = i + 1; k < 6; k++)
            axes[count++] = tr_cross(edges[i], edges[k]);
    time_interval interval = {0, 1};
    for (tr_vec3 *axis = axes; axis < axes + count; axis++)
        if (tr_normalize(axis) && !clip_interval(&interval, tr_dot(apart, *axis), tr_dot(move, *axis),
                                                 tr_reach_along(a, *axis) + tr_reach_along(b, *axis) + margin))
            return false;
    *fraction = interval.enter;
    return true;
}

/* Enough that turning takes no corner further in one step than the box is thick. */
static int steps_for(const tr_sweep *sweep)
{
    if (!changes_axes(sweep))
        return 1;
    const tr_affine *from = &sweep->from, *to = &sweep->to;
    tr_vec3 changes = {tr_distance(from->x, to->x), tr_distance(from->y, to->y), tr_distance(from->z, to->z)};
    tr_vec3 half = half_sides(&(tr_oriented_box){sweep->box, *to});
    double steps = tr_dot(changes, tr_box_half(sweep->box)) / tr_min(half.x, tr_min(half.y, half.z));
    return steps < MOST_STEPS ? (int)steps + 1 : MOST_STEPS;
}

bool tr_sweeps_time_of_impact(const tr_sweep *a, const tr_sweep *b, double margin, double *fraction)
{
    int steps = (int)tr_max(steps_for(a), steps_for(b));
    tr_vec3 apart = tr_sub(centre_at(b, 0), centre_at(a, 0));
    for (int step = 0; step < steps; step++) {
        double end = (step + 1.0) / steps;
        tr_oriented_box one = tr_sweep_at(a, end), other = tr_sweep_at(b, end);
        tr_vec3 next = tr_sub(centre_of(&other), centre_of(&one));
        if (tr_finite(next) && swept_sat(&one, &other, apart, tr_sub(next, apart), margin, fraction)) {
            *fraction = (step + *fraction) / steps;
            return true;
        }
        apart = next;
    }
    return false;
}

tr_vec3 tr_closest_point_in_box(const tr_oriented_box *box, tr_vec3 point)
{
    tr_vec3 nearest = centre_of(box), offset = tr_sub(point, nearest), half = half_sides(box);
    tr_vec3 edges[] = {box->frame.x, box->frame.y, box->frame.z};
    double reaches[] = {half.x, half.y, half.z};
    for (int i = 0; i < 3; i++)
        if (tr_normalize(&edges[i]))
            nearest = tr_add_scaled(nearest, edges[i], tr_clamp(tr_dot(offset, edges[i]), -reaches[i], reaches[i]));
    return nearest;
}

/* Going to and fro between two convex shapes closes in on a point of both; it starts from the smaller one's middle. */
tr_vec3 tr_sweeps_contact_point(const tr_sweep *a, const tr_sweep *b, double fraction)
{
    tr_oriented_box one = tr_sweep_at(a, fraction), other = tr_sweep_at(b, fraction);
    bool one_is_smaller = tr_length(half_sides(&one)) <= tr_length(half_sides(&other));
    const tr_oriented_box *small = one_is_smaller ? &one : &other, *large = one_is_smaller ? &other : &one;
    tr_vec3 point = centre_of(small);
    for (int i = 0; i < POINT_REFINEMENTS; i++)
        point = tr_closest_point_in_box(large, tr_closest_point_in_box(small, point));
    return point;
}
