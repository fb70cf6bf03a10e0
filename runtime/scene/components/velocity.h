/* Objects that fly straight. A replica holds velocities too, but is told where things are and never flies. */
#pragma once

#include "scene/world.h"

typedef struct {
    tr_vec3 velocity, spin;

    /* While it is under way: where and when it set off, and where it was last put. */
    tr_vec3 start, reached;
    double start_time;
    bool under_way;
} tr_velocity;

/* In its parent's frame, for each second. */
tr_vec3 tr_node_velocity(const tr_world *world, tr_node node);
void tr_node_set_velocity(tr_world *world, tr_node node, tr_vec3 velocity);

/* About this axis of its parent's frame, by its length in degrees each second. */
tr_vec3 tr_node_spin(const tr_world *world, tr_node node);
void tr_node_set_spin(tr_world *world, tr_node node, tr_vec3 spin);

/* From the last frame's time to this one's. What has a mass is left to physics. */
void tr_world_apply_velocities(tr_world *world);
bool tr_world_has_velocities(const tr_world *world);
