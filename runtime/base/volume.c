/* Intersection tests for oriented boxes and rays. */
#include "base/volume.h"

/* A frame's edge directions. One that was scaled to nothing is replaced by the normal of the other two,
 * so that flattened boxes in one plane can still be told apart. */
static void edge_directions(const tr_affine *frame, tr_vec3 edges[3])
{
    edges[0] = frame->x;
    edges[1] = frame->y;
    edges[2] = frame->z;
    for (int i = 0; i < 3; i++)
        if (tr_same(edges[i], TR_ZERO))
            edges[i] = tr_cross(edges[(i + 1) % 3], edges[(i + 2) % 3]);
}

bool tr_oriented_boxes_meet(const tr_oriented_box *a, const tr_oriented_box *b)
{
    tr_vec3 centres =
        tr_sub(tr_affine_vector(&b->frame, tr_box_centre(b->box)), tr_affine_vector(&a->frame, tr_box_centre(a->box)));
    tr_vec3 apart = tr_add(tr_sub(b->frame.origin, a->frame.origin), centres);

    /* A separating axis is square to two of the six edges; the line of centres covers boxes shrunk to points. */
    tr_vec3 edges[6], axes[16] = {apart};
    edge_directions(&a->frame, edges);
    edge_directions(&b->frame, edges + 3);
    int count = 1;
    for (int i = 0; i < 6; i++)
        for (int k = i + 1; k < 6; k++)
            axes[count++] = tr_cross(edges[i], edges[k]);

    double rounding = 1e-12 * tr_length(apart) + 1e-15 * tr_largest(tr_abs(a->frame.origin));
    for (int i = 0; i < count; i++)
        if (tr_normalize(&axes[i]) &&
            fabs(tr_dot(apart, axes[i])) > tr_reach_along(a, axes[i]) + tr_reach_along(b, axes[i]) + rounding)
            return false;
    return true;
}

static bool clip_to_slab(double start, double step, double low, double high, double *enter, double *leave)
{
    if (step == 0)
        return start >= low && start <= high;
    double a = (low - start) / step, b = (high - start) / step;
    *enter = tr_max(*enter, tr_min(a, b));
    *leave = tr_min(*leave, tr_max(a, b));
    return *enter <= *leave;
}

bool tr_ray_meets_box(tr_vec3 start, tr_vec3 direction, const tr_oriented_box *target, double *distance)
{
    tr_vec3 from, step, low = target->box.min, high = target->box.max;
    if (!tr_affine_solve(&target->frame, tr_sub(start, target->frame.origin), &from) ||
        !tr_affine_solve(&target->frame, direction, &step))
        return false;
    double leave = INFINITY;
    *distance = 0;
    return clip_to_slab(from.x, step.x, low.x, high.x, distance, &leave) &&
           clip_to_slab(from.y, step.y, low.y, high.y, distance, &leave) &&
           clip_to_slab(from.z, step.z, low.z, high.z, distance, &leave);
}

tr_region tr_region_from_box(tr_box box)
{
    tr_vec3 half = tr_box_half(box);
    return (tr_region){tr_box_centre(box),
                       {{{1, 0, 0}, half.x},
                        {{-1, 0, 0}, half.x},
                        {{0, 1, 0}, half.y},
                        {{0, -1, 0}, half.y},
                        {{0, 0, 1}, half.z},
                        {{0, 0, -1}, half.z}},
                       6};
}
