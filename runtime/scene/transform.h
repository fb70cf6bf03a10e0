/* Where objects are, in their parent's frame and in the world's. */
#pragma once

#include "scene/world.h"

#define TR_MAX_DISTANCE 1e12
#define TR_MAX_SCALE 1e9

/* Corrects an object's own geometry and leaves its parts alone: scale, rotate about fixed X, Y and Z, then shift. */
typedef struct {
    tr_vec3 scale, rotation, offset, center;
} tr_modelling;

/* Borrowed: valid until the next object is made. */
const tr_pose *tr_node_pose(const tr_world *world, tr_node node);
void tr_node_set_pose(tr_world *world, tr_node node, const tr_pose *pose);
void tr_node_set_position(tr_world *world, tr_node node, tr_vec3 position);
void tr_node_set_orientation(tr_world *world, tr_node node, tr_quat orientation);
void tr_node_set_scale(tr_world *world, tr_node node, tr_vec3 scale);

/* As they were set, 720 included, until something else turns the object. */
tr_angles tr_node_angles(const tr_world *world, tr_node node);
void tr_node_set_angles(tr_world *world, tr_node node, tr_angles angles);

/* For a change that no script asked for: the angles count as set only as far as they did before. */
void tr_node_adjust_angles(tr_world *world, tr_node node, tr_angles angles);

/* `field` is the angle's offset in tr_angles. */
static inline double *tr_angle_at(tr_angles *angles, size_t field)
{
    return field == offsetof(tr_angles, yaw)     ? &angles->yaw
           : field == offsetof(tr_angles, pitch) ? &angles->pitch
                                                 : &angles->roll;
}
void tr_node_set_angle(tr_world *world, tr_node node, size_t field, double angle);

/* The other Euler angles that give the same orientation. */
static inline tr_angles tr_twin_angles(tr_angles angles)
{
    return (tr_angles){remainder(angles.yaw + 180, 360), remainder(180 - angles.pitch, 360),
                       remainder(angles.roll + 180, 360)};
}

/* An angle that is worked out from the orientation is known only up to whole turns. This restates it, without turning
 * the object, as the value to animate from in order to reach `target`. */
void tr_node_unwrap_angle(tr_world *world, tr_node node, size_t field, double target);

tr_modelling tr_node_modelling(const tr_world *world, tr_node node);
void tr_node_set_model_scale(tr_world *world, tr_node node, tr_vec3 scale);

/* From the object's frame to the world's. Accepts TR_WORLD. */
tr_affine tr_node_transform(const tr_world *world, tr_node node);

/* From the frame that the object's pose is in, to the world's. */
tr_affine tr_node_parent_frame(const tr_world *world, tr_node node);

/* From the object's own geometry to its frame. */
tr_affine tr_node_geometry_transform(const tr_world *world, tr_node node);

tr_vec3 tr_node_world_position(const tr_world *world, tr_node node);

/* Always right-handed, square and of unit length, whatever the parents' scales. */
tr_axes tr_node_world_axes(const tr_world *world, tr_node node);

/* A world vector in the frame of the object's parent. False if that frame is scaled flat. */
bool tr_node_localize_vector(const tr_world *world, tr_node node, tr_vec3 vector, tr_vec3 *local);
bool tr_node_localize_point(const tr_world *world, tr_node node, tr_vec3 point, tr_vec3 *local);

/* Does nothing if its parent is scaled flat. */
void tr_node_set_world_position(tr_world *world, tr_node node, tr_vec3 position);

/* Does nothing if its parent is scaled flat, or if `forward` is zero. */
void tr_node_set_world_facing(tr_world *world, tr_node node, tr_vec3 forward, tr_vec3 up);

/* The pose that would keep the object's world position, orientation and size under `parent`. */
bool tr_node_pose_under(const tr_world *world, tr_node node, tr_node parent, tr_pose *pose, tr_error *err);
