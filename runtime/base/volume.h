/* Boxes, convex regions, and the tests between them. */
#pragma once

#include "base/affine.h"

typedef struct {
    tr_vec3 min, max;
} tr_box;

/* Holds nothing, and leaves any box that it joins as it was. */
#define TR_EMPTY_BOX ((tr_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool tr_box_is_empty(tr_box box)
{
    return box.min.x > box.max.x;
}
static inline tr_vec3 tr_box_centre(tr_box box)
{
    return tr_scale(tr_add(box.min, box.max), 0.5);
}
static inline tr_vec3 tr_box_half(tr_box box)
{
    return tr_scale(tr_sub(box.max, box.min), 0.5);
}
static inline tr_box tr_box_around(tr_vec3 centre, tr_vec3 half)
{
    return (tr_box){tr_sub(centre, half), tr_add(centre, half)};
}

/* Numbered 0 to 7, by a bit for each axis. */
static inline tr_vec3 tr_box_corner(tr_box box, int corner)
{
    return (tr_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                     corner & 4 ? box.max.z : box.min.z};
}

static inline tr_box tr_box_join(tr_box a, tr_box b)
{
    return (tr_box){{tr_min(a.min.x, b.min.x), tr_min(a.min.y, b.min.y), tr_min(a.min.z, b.min.z)},
                    {tr_max(a.max.x, b.max.x), tr_max(a.max.y, b.max.y), tr_max(a.max.z, b.max.z)}};
}

/* From the origin; 0 inside. */
static inline double tr_distance_to_box(tr_vec3 centre, tr_vec3 half)
{
    tr_vec3 gap = tr_sub(tr_abs(centre), half);
    return tr_length((tr_vec3){tr_max(gap.x, 0), tr_max(gap.y, 0), tr_max(gap.z, 0)});
}

/* The axis-aligned box around `box` once `a` has moved it. */
static inline tr_box tr_box_transformed(tr_box box, const tr_affine *a)
{
    tr_affine reach = {tr_abs(a->x), tr_abs(a->y), tr_abs(a->z), TR_ZERO};
    return tr_box_around(tr_affine_point(a, tr_box_centre(box)), tr_affine_vector(&reach, tr_box_half(box)));
}

/* A box in a frame of its own, which may be turned, stretched or sheared. */
typedef struct {
    tr_box box;
    tr_affine frame;
} tr_oriented_box;

/* How far it extends from its centre along the axis, times the axis's length. */
static inline double tr_reach_along(const tr_oriented_box *box, tr_vec3 axis)
{
    tr_vec3 along = {tr_dot(box->frame.x, axis), tr_dot(box->frame.y, axis), tr_dot(box->frame.z, axis)};
    return tr_dot(tr_abs(along), tr_box_half(box->box));
}

/* The separating axis test. Touching counts as overlapping. */
bool tr_oriented_boxes_meet(const tr_oriented_box *a, const tr_oriented_box *b);

/* How many lengths of `direction` from `start` the ray first is inside the box; false if it never is. */
bool tr_ray_meets_box(tr_vec3 start, tr_vec3 direction, const tr_oriented_box *target, double *distance);

/* The inside is where dot(normal, point) + offset >= 0. */
typedef struct {
    tr_vec3 normal;
    double offset;
} tr_plane;

/* A frustum or a box: what lies inside all the planes, which are relative to `origin`. No planes means everywhere. */
typedef struct {
    tr_vec3 origin;
    tr_plane planes[6];
    int plane_count;
} tr_region;

tr_region tr_region_from_box(tr_box box);

/* How far the innermost corner of a box lies inside the plane. */
static inline double tr_plane_reach(const tr_plane *plane, tr_vec3 centre, tr_vec3 half)
{
    return tr_dot(plane->normal, centre) + plane->offset + tr_dot(tr_abs(plane->normal), half);
}

/* False only if the box, whose centre is relative to the region's origin, is wholly outside one plane. */
static inline bool tr_region_touches(const tr_region *region, tr_vec3 centre, tr_vec3 half)
{
    for (int i = 0; i < region->plane_count; i++)
        if (tr_plane_reach(&region->planes[i], centre, half) < 0)
            return false;
    return true;
}
