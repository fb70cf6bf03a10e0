/* Converts poses and angles between an object's old parent's frame and its present one. */
#include "animation/rebasing.h"

#include "scene/transform.h"

tr_rebasing tr_rebasing_for(const tr_world *world, tr_node node, tr_node parent, const tr_pose *pose)
{
    tr_affine old_frame = tr_node_parent_frame(world, node), new_frame = tr_node_transform(world, parent);
    tr_quat orientation = tr_node_pose(world, node)->orientation;
    tr_rebasing change = {TR_IDENTITY, tr_quat_mul(pose->orientation, tr_quat_inverse(orientation))};
    tr_affine_within(&new_frame, &old_frame, &change.place);
    /* Not a ratio of scales, since the object may be growing from nothing. */
    tr_axes was = tr_quat_axes(orientation), is = tr_quat_axes(pose->orientation);
    change.growth = (tr_vec3){tr_dot(tr_affine_vector(&change.place, was.side), is.side),
                              tr_dot(tr_affine_vector(&change.place, was.up), is.up),
                              tr_dot(tr_affine_vector(&change.place, was.forward), is.forward)};
    return change;
}

void tr_rebasing_add(tr_rebasing **total, const tr_rebasing *change)
{
    tr_rebasing *sum = *total;
    if (sum)
        *sum = (tr_rebasing){tr_affine_mul(&change->place, &sum->place),
                             tr_quat_normalized(tr_quat_mul(change->turn, sum->turn)),
                             tr_mul(change->growth, sum->growth)};
    else
        *total = tr_copy(change, sizeof *change);
}

tr_value tr_rebased_value(const tr_rebasing *rebasing, tr_property_id id, tr_value value)
{
    if (id == TR_PROP_AT)
        value.vector = tr_affine_point(&rebasing->place, value.vector);
    else if (id == TR_PROP_ORIENTATION)
        value.quaternion = tr_quat_mul(rebasing->turn, value.quaternion);
    else if (id == TR_PROP_SCALE)
        value.vector = tr_mul(rebasing->growth, value.vector);
    return value;
}

tr_quat tr_rebased_orientation(const tr_rebasing *rebasing, const tr_world *world, tr_node node)
{
    tr_quat orientation = tr_node_pose(world, node)->orientation;
    return rebasing ? tr_quat_mul(tr_quat_inverse(rebasing->turn), orientation) : orientation;
}

void tr_set_rebased_orientation(const tr_rebasing *rebasing, tr_world *world, tr_node node, tr_quat orientation)
{
    tr_node_set_orientation(world, node, rebasing ? tr_quat_mul(rebasing->turn, orientation) : orientation);
}

static double *angle_in(tr_angles *angles, tr_property_id id)
{
    return tr_angle_at(angles, tr_property_by_id(id)->field);
}

static tr_angles angles_near(tr_quat orientation, tr_property_id id, double last)
{
    tr_angles angles = tr_quat_angles(orientation), twin = tr_twin_angles(angles);
    return fabs(remainder(*angle_in(&twin, id) - last, 360)) <
                   fabs(remainder(*angle_in(&angles, id) - last, 360)) - 1e-6
               ? twin
               : angles;
}

double tr_rebased_angle(const tr_rebasing *rebasing, const tr_world *world, tr_node node, tr_property_id id,
                        double last)
{
    tr_angles angles = angles_near(tr_rebased_orientation(rebasing, world, node), id, last);
    return *angle_in(&angles, id);
}

void tr_set_rebased_angle(const tr_rebasing *rebasing, tr_world *world, tr_node node, tr_property_id id, double last,
                          double angle)
{
    tr_angles angles = angles_near(tr_rebased_orientation(rebasing, world, node), id, last);
    *angle_in(&angles, id) = angle;
    tr_set_rebased_orientation(rebasing, world, node, tr_quat_from_angles(angles));
}
