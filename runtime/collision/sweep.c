/* Box against box uses the separating axis test for moving boxes (Ericson 5.5.8). Box against terrain casts the corners
 * as rays, then samples the path and bisects. */
#include "collision/sweep.h"
#include "land/surface.h"

enum { MOST_STEPS = 32, POINT_REFINEMENTS = 4, CORNERS = 8, MOST_SAMPLES = 16, BISECTIONS = 12 };

/* The fractions of a move during which no axis tried so far separates two boxes. */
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

static tr_vec3 centre_at(const tr_sweep *sweep, double fraction)
{
    tr_oriented_box box = tr_sweep_at(sweep, fraction);
    return tr_oriented_box_centre(&box);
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

/* The separating axis test for a translation: `b` starts `apart` from `a`, and that changes by `move`. The world's axes
 * are tried too, for boxes that are scaled flat. */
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

/* Enough steps that rotation takes no corner further in one of them than the box is thick. */
static int steps_for(const tr_sweep *sweep)
{
    if (!changes_axes(sweep))
        return 1;
    const tr_affine *from = &sweep->from, *to = &sweep->to;
    tr_vec3 changes = {tr_distance(from->x, to->x), tr_distance(from->y, to->y), tr_distance(from->z, to->z)};
    tr_vec3 half = tr_oriented_box_half(&(tr_oriented_box){sweep->box, *to});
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
        tr_vec3 next = tr_sub(tr_oriented_box_centre(&other), tr_oriented_box_centre(&one));
        if (tr_finite(next) && swept_sat(&one, &other, apart, tr_sub(next, apart), margin, fraction)) {
            *fraction = (step + *fraction) / steps;
            return true;
        }
        apart = next;
    }
    return false;
}

/* Alternating projection between two convex shapes converges on a point of both. It starts from the smaller one's
 * centre. */
tr_vec3 tr_sweeps_contact_point(const tr_sweep *a, const tr_sweep *b, double fraction)
{
    tr_oriented_box one = tr_sweep_at(a, fraction), other = tr_sweep_at(b, fraction);
    bool one_is_smaller = tr_length(tr_oriented_box_half(&one)) <= tr_length(tr_oriented_box_half(&other));
    const tr_oriented_box *small = one_is_smaller ? &one : &other, *large = one_is_smaller ? &other : &one;
    tr_vec3 point = tr_oriented_box_centre(small);
    for (int i = 0; i < POINT_REFINEMENTS; i++)
        point = tr_closest_point_in_box(large, tr_closest_point_in_box(small, point));
    return point;
}

static tr_vec3 corner_of(tr_box box, const tr_affine *frame, int corner)
{
    return tr_affine_point(frame, tr_box_corner(box, corner));
}

static bool edge_hits_box(tr_vec3 from, tr_vec3 to, const tr_oriented_box *box, tr_vec3 *point)
{
    double fraction;
    if (!tr_ray_meets_box(from, tr_sub(to, from), box, &fraction) || fraction > 1)
        return false;
    *point = tr_mix(from, to, fraction);
    return true;
}

/* Whether a peak or a ridge reaches up into the box, between its corners. */
static bool is_pierced(const tr_corners *ground, const tr_oriented_box *box, tr_vec3 *point)
{
    for (size_t i = 0; i < ground->count; i++)
        if (edge_hits_box(ground->items[i], ground->items[i % 3 == 2 ? i - 2 : i + 1], box, point))
            return true;
    return false;
}

static bool has_corner_underground(const tr_land *land, const tr_oriented_box *box, tr_vec3 *point)
{
    double deepest = 0;
    bool found = false;
    for (int i = 0; i < CORNERS; i++) {
        tr_vec3 corner = corner_of(box->box, &box->frame, i);
        double depth = tr_land_height(land, corner.x, corner.z, NULL) - corner.y;
        if (depth >= deepest && tr_land_covers(land, corner.x, corner.z)) {
            *point = (tr_vec3){corner.x, corner.y + depth, corner.z};
            deepest = depth;
            found = true;
        }
    }
    return found;
}

/* The triangles that rise as high as the box's foot. */
static tr_corners ground_reaching(const tr_land *land, tr_box box)
{
    tr_corners ground = {0};
    box.max.y = 1e15;
    tr_land_triangles(land, box, TR_ZERO, &ground);
    return ground;
}

bool tr_box_touches_land(const tr_land *land, const tr_oriented_box *box, double gap, tr_vec3 *point)
{
    tr_oriented_box lowered = *box;
    lowered.frame.origin.y -= gap;
    tr_corners ground = ground_reaching(land, tr_box_transformed(lowered.box, &lowered.frame));
    bool meets =
        ground.count && (has_corner_underground(land, &lowered, point) || is_pierced(&ground, &lowered, point));
    free(ground.items);
    return meets;
}

/* Lowers `fraction` to where a corner first strikes the ground. */
static bool cast_corners(const tr_land *land, const tr_sweep *sweep, double *fraction, tr_vec3 *point)
{
    bool hit = false;
    for (int i = 0; i < CORNERS; i++) {
        tr_vec3 start = corner_of(sweep->box, &sweep->from, i), normal;
        tr_vec3 path = tr_sub(corner_of(sweep->box, &sweep->to, i), start);
        double length = tr_length(path), distance = length * *fraction;
        if (tr_normalize(&path) && tr_land_collide(land, start, path, &distance, &normal)) {
            *fraction = distance / length;
            *point = tr_add_scaled(start, path, distance);
            hit = true;
        }
    }
    return hit;
}

/* Lowers `fraction` to where the box first touches: samples the path at intervals of about the box's size, then
 * bisects. */
static bool sample_and_bisect(const tr_land *land, const tr_sweep *sweep, double gap, double *fraction, tr_vec3 *point)
{
    double size = tr_largest(tr_box_half(tr_box_transformed(sweep->box, &sweep->from)));
    double path = *fraction * tr_distance(sweep->from.origin, sweep->to.origin), clear = 0;
    int samples = path < size * MOST_SAMPLES ? (int)(path / size) + 1 : MOST_SAMPLES;
    for (int sample = 1; sample <= samples; sample++) {
        double touching = *fraction * sample / samples;
        tr_oriented_box box = tr_sweep_at(sweep, touching);
        if (!tr_box_touches_land(land, &box, gap, point)) {
            clear = touching;
            continue;
        }
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (clear + touching) / 2;
            box = tr_sweep_at(sweep, middle);
            *(tr_box_touches_land(land, &box, gap, point) ? &touching : &clear) = middle;
        }
        *fraction = touching;
        return true;
    }
    return false;
}

/* An early out for most boxes in most frames. It declines a long path, for which the terrain would give only coarse
 * triangles. */
static bool is_well_clear(const tr_land *land, const tr_sweep *sweep, double gap)
{
    tr_box path = tr_sweep_bounds(sweep);
    if (tr_largest(tr_box_half(path)) > 4 * tr_land_spacing(land))
        return false;
    path.min.y -= gap;
    tr_corners ground = ground_reaching(land, path);
    free(ground.items);
    return !ground.count;
}

bool tr_sweep_land_time_of_impact(const tr_land *land, const tr_sweep *sweep, double gap, double *fraction,
                                  tr_vec3 *point)
{
    if (is_well_clear(land, sweep, gap))
        return false;
    *fraction = 0;
    if (tr_box_touches_land(land, &(tr_oriented_box){sweep->box, sweep->from}, gap, point))
        return true;
    *fraction = 1;
    bool hit = cast_corners(land, sweep, fraction, point);
    return sample_and_bisect(land, sweep, gap, fraction, point) || hit;
}
