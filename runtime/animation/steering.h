/* Instant moves and turns, relative to how an object stands. */
#pragma once

#include "scene/world.h"

/* Along one of its own axes, in its parent's units. */
void tr_move_along(tr_world *world, tr_node node, tr_vec3 local_axis, double distance);

/* By a vector in the world's frame and units. */
void tr_move_in_world(tr_world *world, tr_node node, tr_vec3 step);

/* Along its heading, keeping its height. Facing straight up or down, it has no heading and stays. */
void tr_move_level(tr_world *world, tr_node node, double distance);

void tr_turn(tr_world *world, tr_node node, tr_vec3 local_unit_axis, double degrees);

/* Up stays as near +Y as it can. With no direction, nothing changes. */
void tr_aim_along(tr_world *world, tr_node node, tr_vec3 direction);

/* With `level`, it turns towards the point without pitching. */
void tr_aim_at(tr_world *world, tr_node node, tr_vec3 point, bool level);

/* Positive looks left, and up. Both follow the camera's mode. */
void tr_camera_turn(tr_world *world, tr_node camera, double degrees);
void tr_camera_pitch(tr_world *world, tr_node camera, double degrees);
