/* What a body seems to be doing, judged only from how it moves. */
#pragma once

#include "scene/world.h"

typedef enum { TR_IDLE, TR_WALKING, TR_JUMPING, TR_FLYING, TR_ACTIVITIES } tr_activity;

typedef struct {
    tr_activity activity;
    double weights[TR_ACTIVITIES]; /* as they fade into one another; they add up to 1 */
    double speed, rise;            /* on the level and upwards, smoothed, at the body's own scale */
    bool backwards;
    double cycle; /* from 0 to 1 through a stride with each leg */
    double age;   /* seconds, from a start that differs between bodies */

    tr_vec3 position;
    double recent_speed, since_rising, since_looking_down, in_air;
    bool is_supported, is_over_something;
} tr_gait;

tr_gait tr_gait_begin(const tr_world *world, tr_node body);
void tr_gait_watch(tr_gait *gait, const tr_world *world, tr_node body, double seconds);

/* The ground covered in one cycle. */
double tr_gait_cycle_length(const tr_gait *gait);
