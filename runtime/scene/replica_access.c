/* What a replica needs beyond the property table. */
#include "scene/replica_access.h"

#include "scene/component.h"
#include "scene/outdoors/earthworks.h"

bool tr_node_keeps_angles(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->flags & TR_KEEPS_ANGLES;
}

void tr_node_copy_orientation(tr_world *world, tr_node node, tr_quat orientation)
{
    tr_node_set_orientation(world, node, orientation);
    if (fabs(tr_quat_dot(orientation, orientation) - 1) < 1e-14)
        tr_record_of(world, node)->pose.orientation = orientation;
}

bool tr_node_is_in_model(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->flags & TR_IN_MODEL;
}

void tr_node_set_in_model(tr_world *world, tr_node node, bool in_model)
{
    tr_record *record = tr_record_of(world, node);
    tr_set_flag(record, TR_IN_MODEL, in_model && record->parent);
    tr_derived_invalidate(world, node);
}

void tr_node_give_mesh(tr_world *world, tr_node group, tr_mesh *mesh)
{
    tr_record *record = tr_record_of(world, group);
    TR_REQUIRE(tr_record_kind(record) == TR_GROUP);
    tr_record_set_kind(record, TR_SHAPE);
    record->mesh = tr_mesh_retain(mesh);
    tr_derived_invalidate(world, group);
    tr_journal_note(world, group, TR_ALL_PROPERTIES);
}

void tr_node_give_voice(tr_world *world, tr_node node, const tr_voice *voice)
{
    tr_node_set_voice(world, node, voice);
    tr_journal_note(world, node, TR_ALL_PROPERTIES);
}

void tr_sign_set_origin(tr_world *world, tr_node node, double made_at, uint64_t serial)
{
    tr_sign *sign = tr_component_row(world, node, TR_SIGN_COMPONENT);
    sign->made_at = made_at;
    sign->serial = serial;
}

tr_rig *tr_rig_begin(tr_model *model)
{
    return tr_rig_retain(tr_rig_create(model));
}

bool tr_rig_take(tr_world *world, tr_rig *rig, tr_node group, uint32_t index, bool draws)
{
    const tr_model *model = tr_rig_model(rig);
    if (index != TR_NONE && (index >= model->nodes.count || tr_rig_has_part(world, rig, index)))
        return false;
    uint32_t geometry = draws && index != TR_NONE ? model->nodes.items[index].geometry : TR_NONE;
    if (geometry != TR_NONE) {
        tr_mesh *mesh = tr_mesh_from_geometry(&world->meshes, tr_geometry_retain(model->geometries.items[geometry]));
        tr_node_give_mesh(world, group, mesh);
        tr_mesh_release(mesh);
    }
    tr_rig_insert(world, rig, group, index);
    tr_derived_invalidate(world, group);
    return true;
}

static size_t joint_count(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->mesh && tr_record_has(record, TR_RIG_COMPONENT) ? record->mesh->geometry->joints.count : 0;
}

const tr_affine *tr_node_held_joints(const tr_world *world, tr_node node, size_t *count)
{
    const tr_affine *held = joint_count(world, node) ? *tr_skin_held_joints(world, node) : NULL;
    *count = held ? joint_count(world, node) : 0;
    return held;
}

void tr_node_hold_joints(tr_world *world, tr_node node, const tr_affine *joints, size_t count)
{
    if (!count || count != joint_count(world, node))
        return;
    tr_affine **held = tr_skin_held_joints(world, node);
    free(*held);
    *held = tr_copy(joints, count * sizeof *joints);
    tr_derived_queue(world, tr_node_slot(node));
}

void tr_node_delete_or_reset(tr_world *world, tr_node node)
{
    if (node != world->first_camera) {
        tr_node_delete(world, node);
        return;
    }
    while (tr_node_first_child(world, node))
        tr_node_delete(world, tr_node_first_child(world, node));
    tr_node_reset(world, node);
    tr_node_place(world, node, TR_WORLD, NULL);
}

void tr_world_reset(tr_world *world, const tr_world_settings *settings)
{
    tr_node_delete_or_reset(world, world->first_camera);
    for (tr_node node = tr_node_first_child(world, TR_WORLD), next; node; node = next) {
        next = tr_node_next_sibling(world, node);
        tr_node_delete_or_reset(world, node);
    }
    tr_world_set_settings(world, settings);
    tr_world_remove_earthworks(world, true);
    tr_world_clear(world);
}
