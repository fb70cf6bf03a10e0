/* A walker's collision queries. From step height up it is a capsule, which nothing may enter. Below that it only probes
 * for ground to stand on, so a low step never blocks it. */
#pragma once

#include "character/walk.h"
#include "land/surface.h"

/* The highest step that a walker climbs. */
#define TR_WALKER_STEP_HEIGHT 0.41

/* How far from its middle a walker finds ground to stand on. */
#define TR_WALKER_FOOT_RADIUS 0.25

/* The gradient of the steepest slope that a walker climbs, a little over 50°. */
#define TR_STEEPEST 1.22

/* The geometry near a walker, gathered once for several probes. Set `world` and `user`, and free it when done. */
typedef struct {
    const tr_world *world;
    tr_user_id user;
    tr_nodes solids;
    tr_corners ground, trunks; /* measured from `origin` */
    tr_vec3 origin;
    bool passes_builds;
} tr_surroundings;

void tr_surroundings_free(tr_surroundings *near);

/* Gathers what a walker could touch with its feet within `reach` of here. The tr_probe_ functions test what was last
 * gathered. */
void tr_surroundings_gather(tr_surroundings *near, tr_vec3 feet, double reach);

typedef struct {
    double depth;   /* 0 if nothing enters the capsule */
    tr_vec3 normal; /* the way out; zero if there is no telling */
} tr_walk_contact;

/* The capsule's deepest contact. */
tr_walk_contact tr_probe_capsule(const tr_surroundings *near, tr_vec3 feet);

/* The height above the feet of the highest ground within a step up or down, or -INFINITY. Ground that is off to the
 * side counts as lower, by `penalty` for each metre. */
double tr_probe_ground(const tr_surroundings *near, tr_vec3 feet, double penalty);

/* Whether the solid passes through the capsule's axis, or is a closed primitive that contains it. */
bool tr_probe_inside_solid(const tr_world *world, tr_node solid, tr_vec3 feet);

/* Whether the capsule's axis is within a tree's trunk. */
bool tr_probe_within_trunk(const tr_surroundings *near, tr_vec3 feet);
