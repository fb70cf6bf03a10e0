#include "collision/ground_sweep.h"

#include "land/surface.h"

enum { CORNERS = 8, MOST_SAMPLES = 16, BISECTIONS = 12 };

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

/* Lowers `fraction` to where the whole box first touches, trying it at stops about its own size apart. */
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

/* A quick answer for most things on most frames. A long way is not judged, since its triangles would be coarse. */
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
