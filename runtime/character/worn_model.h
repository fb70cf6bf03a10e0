/* A model that is worn in place of the figure plays those of its own clips that are named for what its body does. */
#pragma once

#include "animation/clips.h"
#include "character/gait.h"

/* Zeroed is none. */
typedef struct {
    tr_node root;
    tr_clip_players players;
    int role;     /* that is being played, or 0 */
    double clock; /* which runs faster as the body does */
} tr_worn_model;

void tr_worn_model_play(tr_worn_model *worn, tr_world *world, const tr_gait *gait, double seconds);

/* Its object may be gone. */
void tr_worn_model_forget(tr_worn_model *worn, tr_world *world);
