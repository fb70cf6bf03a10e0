/* Closest points on segments, triangles and boxes, after Ericson's Real-Time Collision Detection, section 5.1. Walkers
 * and rigid bodies both use them, so a change in their rounding changes what recordings replay. They are inline because
 * they run for each triangle. */
#pragma once

#include "base/volume.h"

/* A segment of no length gives `from`. */
static inline tr_vec3 tr_closest_point_on_segment(tr_vec3 from, tr_vec3 to, tr_vec3 point)
{
    tr_vec3 edge = tr_sub(to, from);
    double square = tr_dot(edge, edge), fraction = square > 0 ? tr_dot(tr_sub(point, from), edge) / square : 0;
    return tr_add_scaled(from, edge, tr_clamp(fraction, 0, 1));
}

/* The point of the segment that is closest to the Y axis. An upright segment gives `from`. */
static inline tr_vec3 tr_closest_point_to_y_axis(tr_vec3 from, tr_vec3 to)
{
    tr_vec3 edge = tr_sub(to, from);
    double square = edge.x * edge.x + edge.z * edge.z;
    return square > 0 ? tr_add_scaled(from, edge, tr_clamp(-(from.x * edge.x + from.z * edge.z) / square, 0, 1)) : from;
}

/* `normal_squared` is the normal's dot product with itself, and must not be 0. */
static inline tr_vec3 tr_closest_point_on_plane(tr_vec3 in_plane, tr_vec3 normal, double normal_squared, tr_vec3 point)
{
    return tr_add_scaled(point, normal, tr_dot(tr_sub(in_plane, point), normal) / normal_squared);
}

/* Towards the side from which the corners run anticlockwise. Its length is twice the triangle's area. */
static inline tr_vec3 tr_triangle_normal(const tr_vec3 corners[3])
{
    return tr_cross(tr_sub(corners[1], corners[0]), tr_sub(corners[2], corners[0]));
}

static inline tr_box tr_triangle_bounds(const tr_vec3 corners[3])
{
    return tr_box_join(tr_box_join((tr_box){corners[0], corners[0]}, (tr_box){corners[1], corners[1]}),
                       (tr_box){corners[2], corners[2]});
}

/* Whether the line through the point along `direction` hits the triangle. The direction must be on the same side of
 * the triangle as its normal. */
static inline bool tr_projects_into_triangle(const tr_vec3 corners[3], tr_vec3 direction, tr_vec3 point)
{
    for (int i = 0; i < 3; i++)
        if (tr_dot(tr_cross(tr_sub(corners[(i + 1) % 3], corners[i]), tr_sub(point, corners[i])), direction) < 0)
            return false;
    return true;
}

static inline tr_vec3 tr_closest_point_on_triangle(const tr_vec3 corners[3], tr_vec3 unit_normal, tr_vec3 point)
{
    if (tr_projects_into_triangle(corners, unit_normal, point))
        return tr_closest_point_on_plane(corners[0], unit_normal, 1, point);
    tr_vec3 closest = corners[0];
    for (int i = 0; i < 3; i++) {
        tr_vec3 on_edge = tr_closest_point_on_segment(corners[i], corners[(i + 1) % 3], point);
        if (tr_distance(on_edge, point) < tr_distance(closest, point))
            closest = on_edge;
    }
    return closest;
}

static inline tr_vec3 tr_oriented_box_centre(const tr_oriented_box *box)
{
    return tr_affine_point(&box->frame, tr_box_centre(box->box));
}

/* Along its own axes, in the units of the frame that it stands in. */
static inline tr_vec3 tr_oriented_box_half(const tr_oriented_box *box)
{
    const tr_affine *frame = &box->frame;
    return tr_mul(tr_box_half(box->box), (tr_vec3){tr_length(frame->x), tr_length(frame->y), tr_length(frame->z)});
}

/* A point inside is its own closest. For a sheared box the result is approximate. */
static inline tr_vec3 tr_closest_point_in_box(const tr_oriented_box *box, tr_vec3 point)
{
    tr_vec3 closest = tr_oriented_box_centre(box), offset = tr_sub(point, closest), half = tr_oriented_box_half(box);
    tr_vec3 axes[] = {box->frame.x, box->frame.y, box->frame.z};
    double extents[] = {half.x, half.y, half.z};
    for (int i = 0; i < 3; i++)
        if (tr_normalize(&axes[i]))
            closest = tr_add_scaled(closest, axes[i], tr_clamp(tr_dot(offset, axes[i]), -extents[i], extents[i]));
    return closest;
}
