/* Walking: the one function by which the host moves an avatar, and a visitor predicts their own. */
#pragma once

#include "scene/world.h"

enum { TR_WALK_STEPS_A_SECOND = 60 };

#define TR_WALKER_HEIGHT 1.75
#define TR_WALKER_RADIUS 0.3
#define TR_WALKER_EYES 1.6

typedef struct {
    double ahead, right, rise; /* each from -1 to 1; `rise` counts only in flight */
    double yaw;                /* the heading that `ahead` goes by, in degrees */
    bool run, jump, fly;
} tr_walk_input;

typedef struct {
    double speed; /* of a walk; a run is twice that */
    bool may_fly;
    tr_vec3 spawn; /* where one who falls for ever starts again */
} tr_walk_rules;

typedef struct {
    tr_vec3 position; /* of the feet */
    tr_vec3 velocity;
    double yaw; /* that the body faces */
    bool grounded;
} tr_walker;

void tr_walk_step(const tr_world *world, const tr_walk_rules *rules, const tr_walk_input *input, tr_walker *walker);
