/* A change of basis for motions and keyframes, when their object keeps its place under a new parent. They go on being
 * worked out in the old parent's frame, as that stood at the moment of the change. */
#pragma once

#include "scene/property.h"

typedef struct {
    tr_affine place; /* from the old frame to the present one */
    tr_quat turn;    /* what that does to the object's orientation */
    tr_vec3 growth;  /* and to its scale */
} tr_rebasing;

/* Call it before the move, with the pose that tr_node_pose_under gave. */
tr_rebasing tr_rebasing_for(const tr_world *world, tr_node node, tr_node parent, const tr_pose *pose);

/* Adds a change to `*total`, which is NULL if there has been none. The caller frees it. */
void tr_rebasing_add(tr_rebasing **total, const tr_rebasing *change);

/* A value of -at, -orientation or -scale, in the present frame. Any other comes back as it is. */
tr_value tr_rebased_value(const tr_rebasing *rebasing, tr_property_id id, tr_value value);

/* Get and set the object's orientation in the old frame. A NULL rebasing means the present frame. */
tr_quat tr_rebased_orientation(const tr_rebasing *rebasing, const tr_world *world, tr_node node);
void tr_set_rebased_orientation(const tr_rebasing *rebasing, tr_world *world, tr_node node, tr_quat orientation);

static inline bool tr_is_angle(tr_property_id id)
{
    return id == TR_PROP_YAW || id == TR_PROP_PITCH || id == TR_PROP_ROLL;
}

/* Get and set the object's yaw, pitch or roll in the old frame. Two sets of Euler angles give each orientation; the one
 * used is that in which this angle is nearer to `last`. */
double tr_rebased_angle(const tr_rebasing *rebasing, const tr_world *world, tr_node node, tr_property_id id,
                        double last);
void tr_set_rebased_angle(const tr_rebasing *rebasing, tr_world *world, tr_node node, tr_property_id id, double last,
                          double angle);
