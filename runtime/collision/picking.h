/* What a ray meets first, to the triangle. */
#pragma once

#include "scene/components/ownership.h"

typedef struct {
    tr_vec3 start, direction; /* of unit length */
    double reach;
    tr_node ignored; /* with its descendants; may be TR_WORLD */
    bool solid_only;
    tr_user_id user; /* passes through what is for somebody else; with 0, meets everything */
    /* A viewer's axes, or NULL. With them it meets what they see: billboards face them, and clear pixels let it pass.
     */
    const tr_axes *eye;
} tr_ray;

typedef struct {
    tr_node node; /* TR_WORLD if it meets nothing */
    double distance;
    tr_vec3 point, normal; /* which faces the ray's start */
} tr_hit;

/* The nearest hit among the shown shapes, from either side, the texts and pictures in the world, and the terrain, trees
 * and water. Avatars, lines and points are hit by their boxes, unless the ray starts inside. */
tr_hit tr_pick(const tr_world *world, const tr_ray *ray);

/* The shown drawable whose box the ray enters first, or the terrain, within `reach`; TR_WORLD if there is none. Boxes
 * that hold the start do not count. */
tr_node tr_pick_by_box(const tr_world *world, tr_vec3 start, tr_vec3 unit_direction, double reach, double *distance);
