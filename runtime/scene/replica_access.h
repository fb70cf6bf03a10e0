/* What a replica needs beyond the property table: to read what objects are made of, and to give them that
 * later, when their assets have come. */
#pragma once

#include "scene/components/rig.h"
#include "scene/node.h"

/* Whether its orientation was last given as yaw, pitch and roll. */
bool tr_node_keeps_angles(const tr_world *world, tr_node node);

/* A unit quaternion keeps its every bit. */
void tr_node_copy_orientation(tr_world *world, tr_node node, tr_quat orientation);

/* Whether it takes its parent's modelling transform. */
bool tr_node_is_in_model(const tr_world *world, tr_node node);
void tr_node_set_in_model(tr_world *world, tr_node node, bool in_model);

/* Makes a group a shape. Its geometry must not deform. */
void tr_node_give_mesh(tr_world *world, tr_node group, tr_mesh *mesh);

/* For a sound that is not yet heard. It stays so while the voice has no recording. */
void tr_node_give_voice(tr_world *world, tr_node node, const tr_voice *voice);

void tr_sign_set_origin(tr_world *world, tr_node node, double made_at, uint64_t serial);

/* With one reference. */
tr_rig *tr_rig_begin(tr_model *model);

/* Makes a plain group that node of the rig's model, with its geometry if `draws`. False if there is no such node, or
 * another object is it. */
bool tr_rig_take(tr_world *world, tr_rig *rig, tr_node group, uint32_t index, bool draws);

/* Borrowed: the joints of a skin that was cloned without all its bones. Any other object has none. */
const tr_affine *tr_node_held_joints(const tr_world *world, tr_node node, size_t *count);

/* Does nothing unless it is a skin with that many joints. */
void tr_node_hold_joints(tr_world *world, tr_node node, const tr_affine *joints, size_t count);

/* Deletes every object, whoever owns it, and puts the first camera and the settings back as they started. */
void tr_world_reset(tr_world *world, const tr_world_settings *settings);

/* Deletes the object with its parts; the first camera is reset instead. */
void tr_node_delete_or_reset(tr_world *world, tr_node node);
