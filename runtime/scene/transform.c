/* Poses, Euler angles and modelling transforms, and conversions between a parent's frame and the world's. */
#include "scene/transform.h"

#include "scene/component.h"

typedef struct {
    tr_angles angles;
    tr_angles given;  /* as each was last set */
    unsigned derived; /* a bit for each that has been worked out from the orientation since */
} angles_row;

static void modelling_changed(tr_world *world, tr_node node, void *row)
{
    tr_derived_invalidate(world, node);
}

const tr_component TR_ANGLES_DESCRIPTOR = {sizeof(angles_row)};
const tr_component TR_MODELLING_DESCRIPTOR = {sizeof(tr_modelling), .changed = modelling_changed};

static tr_record *begin_move(tr_world *world, tr_node node, tr_change_mask what)
{
    tr_record *record = tr_record_of(world, node);
    if (world->contacts)
        world->contact_hooks->before_move(world, node);
    if (world->keeps_poses && !(record->flags & TR_POSE_KEPT))
        tr_blend_keep_pose(world, node);
    /* A line with no parent stays stale, yet keeps a digest of its pose. */
    if (!(record->flags & TR_STALE) || tr_record_has(record, TR_LINE_COMPONENT))
        tr_derived_invalidate(world, node);
    tr_journal_note(world, node, what);
    return record;
}

const tr_pose *tr_node_pose(const tr_world *world, tr_node node)
{
    return &tr_record_of(world, node)->pose;
}

void tr_node_set_position(tr_world *world, tr_node node, tr_vec3 position)
{
    begin_move(world, node, TR_CHANGED(TR_PROP_AT))->pose.position = position;
}

void tr_node_set_orientation(tr_world *world, tr_node node, tr_quat orientation)
{
    tr_record *record =
        begin_move(world, node, TR_CHANGED(TR_PROP_ORIENTATION, TR_PROP_YAW, TR_PROP_PITCH, TR_PROP_ROLL));
    record->pose.orientation = tr_quat_normalized(orientation);
    tr_set_flag(record, TR_KEEPS_ANGLES, false);
}

void tr_node_set_scale(tr_world *world, tr_node node, tr_vec3 scale)
{
    begin_move(world, node, TR_CHANGED(TR_PROP_SCALE))->pose.scale = scale;
}

void tr_node_set_pose(tr_world *world, tr_node node, const tr_pose *pose)
{
    tr_node_set_position(world, node, pose->position);
    tr_node_set_orientation(world, node, pose->orientation);
    tr_node_set_scale(world, node, pose->scale);
}

tr_angles tr_node_angles(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    if (record->flags & TR_KEEPS_ANGLES)
        return ((const angles_row *)tr_component_row(world, node, TR_ANGLES_COMPONENT))->angles;
    tr_angles angles = tr_quat_angles(record->pose.orientation);
    return (tr_angles){tr_tidy(angles.yaw, 360), tr_tidy(angles.pitch, 360), tr_tidy(angles.roll, 360)};
}

static unsigned angle_bit(size_t field)
{
    return 1U << field / sizeof(double);
}

static angles_row angles_row_of(const tr_world *world, tr_node node)
{
    angles_row row = *(const angles_row *)tr_component_read(world, node, TR_ANGLES_COMPONENT);
    row.derived = tr_record_of(world, node)->flags & TR_KEEPS_ANGLES ? row.derived : ~0U;
    row.angles = tr_node_angles(world, node);
    return row;
}

static void put_angles(tr_world *world, tr_node node, angles_row row)
{
    tr_node_set_orientation(world, node, tr_quat_from_angles(row.angles));
    *(angles_row *)tr_component_edit(world, node, TR_ANGLES_COMPONENT) = row;
    tr_record_of(world, node)->flags |= TR_KEEPS_ANGLES;
}

void tr_node_set_angles(tr_world *world, tr_node node, tr_angles angles)
{
    put_angles(world, node, (angles_row){angles, angles});
}

void tr_node_adjust_angles(tr_world *world, tr_node node, tr_angles angles)
{
    angles_row row = angles_row_of(world, node);
    row.angles = angles;
    put_angles(world, node, row);
}

void tr_node_set_angle(tr_world *world, tr_node node, size_t field, double angle)
{
    angles_row row = angles_row_of(world, node);
    *tr_angle_at(&row.angles, field) = *tr_angle_at(&row.given, field) = angle;
    row.derived &= ~angle_bit(field);
    put_angles(world, node, row);
}

/* The same direction, within half a turn of `near`. Exactly half a turn keeps its side. */
static double within_half_a_turn(double angle, double near)
{
    return fabs(angle - near) <= 180 + 1e-9 ? angle : angle - 360 * round((angle - near) / 360);
}

/* Pitching past the vertical reads as a smaller pitch, with the yaw and the roll both turned half round. */
static bool has_pitched_over(const angles_row *row)
{
    return row->derived == ~0U && fabs(remainder(row->angles.yaw - row->given.yaw, 360)) > 90 &&
           fabs(remainder(row->angles.roll - row->given.roll, 360)) > 90;
}

void tr_node_unwrap_angle(tr_world *world, tr_node node, size_t field, double target)
{
    angles_row row = angles_row_of(world, node);
    if (!(row.derived & angle_bit(field)))
        return;
    double *angle = tr_angle_at(&row.angles, field), given = *tr_angle_at(&row.given, field);
    if (field == offsetof(tr_angles, pitch) && target == given && has_pitched_over(&row))
        row.angles = tr_twin_angles(row.angles);
    /* A target beyond half a turn asks for a long turn, unless it is near what was last set, and so is a way back. */
    if (fabs(target) <= 180 || target == given || (fabs(target) < 360 && fabs(target - *angle) > 360))
        *angle = within_half_a_turn(*angle, target);
    else if (fabs(target - given) <= 180)
        *angle = within_half_a_turn(*angle, given);
    put_angles(world, node, row);
}

tr_modelling tr_node_modelling(const tr_world *world, tr_node node)
{
    return *(const tr_modelling *)tr_component_read(world, node, TR_MODELLING_COMPONENT);
}

void tr_node_set_model_scale(tr_world *world, tr_node node, tr_vec3 scale)
{
    ((tr_modelling *)tr_component_edit(world, node, TR_MODELLING_COMPONENT))->scale = scale;
    tr_component_changed(world, node, TR_MODELLING_COMPONENT);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_MODEL_SCALE));
}

tr_affine tr_node_transform(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->parent ? tr_derived_inheritance(world, node)->transform : tr_affine_from_pose(&record->pose);
}

tr_affine tr_node_geometry_transform(const tr_world *world, tr_node node)
{
    tr_modelling m = tr_node_modelling(world, node);
    tr_quat turn = tr_quat_mul(tr_quat_about(TR_AXIS_Y, m.rotation.y), tr_quat_about(TR_AXIS_X, m.rotation.x));
    tr_pose pose = {tr_add(m.offset, m.center), tr_quat_mul(tr_quat_about(TR_AXIS_Z, m.rotation.z), turn), m.scale};
    return tr_affine_from_pose(&pose);
}

tr_affine tr_node_parent_frame(const tr_world *world, tr_node node)
{
    tr_node parent = tr_node_parent(world, node);
    tr_affine frame = tr_node_transform(world, parent);
    if (!(tr_record_of(world, node)->flags & TR_IN_MODEL))
        return frame;
    tr_affine modelling = tr_node_geometry_transform(world, parent);
    return tr_affine_mul(&frame, &modelling);
}

tr_vec3 tr_node_world_position(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->parent ? tr_derived_inheritance(world, node)->transform.origin : record->pose.position;
}

tr_axes tr_node_world_axes(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    tr_axes axes = tr_quat_axes(record->pose.orientation);
    if (record->parent) {
        tr_affine parent = tr_node_parent_frame(world, node);
        tr_axes_facing(tr_affine_vector(&parent, axes.forward), tr_affine_vector(&parent, axes.up),
                       tr_affine_vector(&parent, axes.side), &axes);
    }
    return axes;
}

bool tr_node_localize_vector(const tr_world *world, tr_node node, tr_vec3 vector, tr_vec3 *local)
{
    if (!tr_record_of(world, node)->parent) {
        *local = vector;
        return tr_finite(vector);
    }
    tr_affine parent = tr_node_parent_frame(world, node);
    return tr_affine_solve(&parent, vector, local);
}

bool tr_node_localize_point(const tr_world *world, tr_node node, tr_vec3 point, tr_vec3 *local)
{
    tr_vec3 origin = tr_node_parent_frame(world, node).origin;
    return tr_node_localize_vector(world, node, tr_sub(point, origin), local);
}

void tr_node_set_world_position(tr_world *world, tr_node node, tr_vec3 position)
{
    tr_vec3 local;
    if (tr_node_localize_point(world, node, position, &local) && !tr_same(local, tr_node_pose(world, node)->position))
        tr_node_set_position(world, node, local);
}

void tr_node_set_world_facing(tr_world *world, tr_node node, tr_vec3 forward, tr_vec3 up)
{
    tr_quat present = tr_node_pose(world, node)->orientation;
    tr_axes axes;
    if (!tr_node_localize_vector(world, node, forward, &forward) || !tr_node_localize_vector(world, node, up, &up) ||
        !tr_axes_facing(forward, up, tr_quat_axes(present).side, &axes))
        return;
    /* A tracker that is already on target makes no change, and so no work for those who watch the world. */
    tr_quat wanted = tr_quat_from_axes(axes);
    if (tr_quat_degrees_between(present, wanted) > 1e-12)
        tr_node_set_orientation(world, node, wanted);
}

bool tr_node_pose_under(const tr_world *world, tr_node node, tr_node parent, tr_pose *pose, tr_error *err)
{
    /* The object's own scale is put back afterwards, so that a zero or a mirror in it survives. */
    tr_pose unscaled = *tr_node_pose(world, node);
    unscaled.scale = TR_ONES;
    tr_affine old_parent = tr_node_parent_frame(world, node), local = tr_affine_from_pose(&unscaled);
    tr_affine now = tr_affine_mul(&old_parent, &local), under;
    tr_affine frame = parent == tr_node_parent(world, node) ? old_parent : tr_node_transform(world, parent);
    if (!tr_affine_within(&frame, &now, &under))
        return tr_fail(err, TR_VALUE, "cannot keep its place in a parent that is scaled to nothing");
    if (!tr_affine_to_pose(&under, pose))
        return tr_fail(err, TR_VALUE,
                       "keeping its shape there would need shear, because a parent is scaled unevenly; "
                       "stretch that one with SetScaleObject instead");
    pose->scale = tr_mul(pose->scale, tr_node_pose(world, node)->scale);
    return true;
}
