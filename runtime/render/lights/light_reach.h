/* The space that a local light shines into: a sector of a sphere. */
#pragma once

#include "base/volume.h"

/* The range of a light that never fades out. */
#define TR_ENDLESS_RANGE 1e18

typedef struct {
    tr_vec3 place, aim; /* relative to the eye */
    double range;
    double cosine, sine; /* of half its beam; -1 and 0 if it shines all round */
} tr_light_reach;

/* How far its innermost point lies inside a plane, whose normal is of unit length. */
static inline double tr_light_reach_inside(const tr_light_reach *reach, tr_plane plane)
{
    double along = tr_dot(plane.normal, reach->aim);
    double nearest_ray =
        along >= reach->cosine ? 1 : along * reach->cosine + sqrt(tr_max(1 - along * along, 0)) * reach->sine;
    return tr_dot(plane.normal, reach->place) + plane.offset + reach->range * tr_max(nearest_ray, 0);
}
