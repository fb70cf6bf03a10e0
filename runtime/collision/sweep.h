/* Times of impact: when and where a moving box first touches another, or the terrain. */
#pragma once

#include "collision/closest_point.h"
#include "land/land.h"

/* A box whose frame is interpolated linearly from `from` to `to`. */
typedef struct {
    tr_box box;
    tr_affine from, to;
} tr_sweep;

static inline tr_sweep tr_sweep_at_rest(tr_oriented_box box)
{
    return (tr_sweep){box.box, box.frame, box.frame};
}

/* The box at that fraction of the sweep. */
static inline tr_oriented_box tr_sweep_at(const tr_sweep *sweep, double fraction)
{
    const tr_affine *from = &sweep->from, *to = &sweep->to;
    return (tr_oriented_box){sweep->box,
                             {tr_mix(from->x, to->x, fraction), tr_mix(from->y, to->y, fraction),
                              tr_mix(from->z, to->z, fraction), tr_mix(from->origin, to->origin, fraction)}};
}

/* The axis-aligned box around the whole sweep. */
tr_box tr_sweep_bounds(const tr_sweep *sweep);

/* Whether the boxes come within `margin` of each other, and if so at what `fraction` of their sweeps. Exact for
 * translation; rotation is followed in steps. */
bool tr_sweeps_time_of_impact(const tr_sweep *a, const tr_sweep *b, double margin, double *fraction);

/* Where the boxes touch, at that fraction of their sweeps. */
tr_vec3 tr_sweeps_contact_point(const tr_sweep *a, const tr_sweep *b, double fraction);

/* What is set down on the ground is this near it, whatever the rounding. */
#define TR_GROUND_GAP 1e-6

/* Whether the box comes within `gap` above the ground, and if so at what point of the ground. A box under the ground
 * touches it. */
bool tr_box_touches_land(const tr_land *land, const tr_oriented_box *box, double gap, tr_vec3 *point);

/* As tr_box_touches_land, for a sweep; `fraction` is how far along it the box first touches. */
bool tr_sweep_land_time_of_impact(const tr_land *land, const tr_sweep *sweep, double gap, double *fraction,
                                  tr_vec3 *point);
