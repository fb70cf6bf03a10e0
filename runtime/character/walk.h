/* Walking: the one function by which the host moves an avatar, and a visitor predicts their own. */
#pragma once

#include "scene/components/ownership.h"

enum { TR_WALK_STEPS_A_SECOND = 60 };

#define TR_WALKER_HEIGHT 1.75
#define TR_WALKER_RADIUS 0.3
#define TR_WALKER_EYES 1.6

/* A greater `speed` counts as this. */
#define TR_FASTEST_WALK 100.0

typedef struct {
    double ahead, right, rise; /* each from -1 to 1; `rise` counts only in flight */
    double yaw;                /* the heading that `ahead` goes by, in degrees */
    bool run, jump, fly;
} tr_walk_input;

typedef struct {
    double speed; /* of a walk; a run is twice that */
    bool may_fly;
    tr_vec3 spawn; /* where one who falls for ever starts again */

    /* The host's player movement and the visitor's prediction fill in `user` and `has_ground`. */
    tr_user_id user; /* what only others can see is not in the way */
    bool has_ground; /* somewhere, though perhaps not in this copy of the world */

    bool passes_builds; /* for finding out where one could go without them */
} tr_walk_rules;

typedef struct {
    tr_vec3 position; /* of the feet */
    tr_vec3 velocity;
    double yaw; /* that the body faces */
    bool grounded;
} tr_walker;

/* In a world where the script has made nothing solid, there is a floor at the spawn's height. */
void tr_walk_step(const tr_world *world, const tr_walk_rules *rules, const tr_walk_input *input, tr_walker *walker);

/* With no time passing, gets the walker out of solids that have moved, and keeps it on a floor that has. */
void tr_walk_settle(const tr_world *world, const tr_walk_rules *rules, tr_walker *walker);

bool tr_walkers_equal(const tr_walker *a, const tr_walker *b);

/* Puts the avatar there, unless it is there already. */
void tr_walker_pose(tr_world *world, tr_node avatar, tr_vec3 position, double yaw);
