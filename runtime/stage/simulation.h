/* The steps of a frame that change the world: motion, physics and collisions. stage.c gives their order.
 * A function that takes a stage needs one that has a simulation. */
#pragma once

#include "stage/stage.h"

struct tr_simulation {
    tr_world *world; /* owned */
    struct tr_physics *physics;
    uint64_t ground_version; /* of the ground that -grounded objects were last set down on */
};

/* With a new, empty world. */
tr_simulation *tr_simulation_create(void);

/* Destroys its world too. Accepts NULL. */
void tr_simulation_destroy(tr_simulation *simulation);

/* Clears the journal, and sets the world's clock to the stage's. */
void tr_simulation_begin_frame(tr_stage *stage);

/* Moves everything on by one frame: clips, scores, tweens, velocities and rigid bodies. */
void tr_simulation_advance(tr_stage *stage);

/* Raises a `collide` event for each new contact that the script asked about. */
void tr_simulation_report_collisions(tr_stage *stage);

/* After the script's last turn: settles what follows from other objects, such as trackers and grounded objects. */
void tr_simulation_end_frame(tr_stage *stage);

/* Whether anything is still flying, falling or waiting to expire. */
bool tr_simulation_is_busy(const tr_simulation *simulation);
