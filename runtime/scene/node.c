/* Making, copying and deleting objects. */
#include "scene/node.h"

#include "scene/components/body.h"
#include "scene/components/label.h"
#include "scene/components/lifetime.h"
#include "scene/components/name.h"
#include "scene/components/physics_material.h"
#include "scene/components/tag.h"
#include "scene/components/velocity.h"
#include "scene/record.h"

#include <string.h>

static const tr_lens DEFAULT_LENS = {.fov = 60, .near = 0.1, .far = 10000, .mode = TR_FLY};
static const tr_light DEFAULT_LIGHT = {.type = TR_POINT_LIGHT, .intensity = 1, .range = 0, .cone = 60};

bool tr_check_room(const tr_world *world, size_t wanted, tr_error *err)
{
    return world->object_count + wanted <= TR_MAX_OBJECTS ||
           tr_fail(err, TR_LIMIT, "a world holds at most %d objects; delete some first", TR_MAX_OBJECTS);
}

static uint32_t take_slot(tr_world *world)
{
    uint32_t slot = world->first_free;
    if (slot) {
        world->first_free = world->records.items[slot].next;
        return slot;
    }
    TR_PUSH(world->records, (tr_record){0});
    return (uint32_t)world->records.count - 1;
}

static tr_node add_node(tr_world *world, tr_node parent, tr_kind kind, tr_mesh *mesh)
{
    uint32_t slot = take_slot(world);
    tr_record *record = &world->records.items[slot];
    *record = (tr_record){.pose = TR_REST_POSE,
                          .mesh = tr_mesh_retain(mesh),
                          .generation = record->generation,
                          .flags = TR_ALIVE | (record->flags & TR_QUEUED),
                          .kind = (uint16_t)kind};
    tr_tree_link(world, slot, tr_node_slot(parent));
    world->object_count++;

    tr_node node = tr_handle_at(world, slot);
    if (kind == TR_CAMERA)
        *(tr_lens *)tr_side_make(world, TR_LENSES, node) = DEFAULT_LENS;
    if (kind == TR_LIGHT) {
        *(tr_light *)tr_side_make(world, TR_LIGHTS, node) = DEFAULT_LIGHT;
        tr_sparse_set_add(&world->rosters[TR_LIGHT_SET], node);
    }
    if (kind & TR_ANY_SIGN)
        tr_sign_add(world, node);
    if (kind & TR_ANY_SCENERY)
        tr_scenery_add(world, node);
    tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_CREATED);
    return node;
}

tr_node tr_node_create(tr_world *world, tr_kind kind, tr_mesh *mesh, tr_error *err)
{
    TR_REQUIRE((kind == TR_SHAPE) == (mesh != NULL));
    return tr_check_room(world, 1, err) ? add_node(world, TR_WORLD, kind, mesh) : TR_WORLD;
}

static void give_voice(tr_world *world, tr_node node, const tr_voice *voice)
{
    *(tr_voice *)tr_side_make(world, TR_VOICES, node) = *voice;
    tr_sound_retain(voice->sound);
    tr_sparse_set_add(&world->rosters[TR_SOUND_SET], node);
}

tr_node tr_node_create_sound(tr_world *world, const tr_voice *voice, tr_error *err)
{
    tr_node node = tr_node_create(world, TR_SOUND, NULL, err);
    if (node)
        give_voice(world, node, voice);
    if (node && !voice->loop)
        tr_node_set_end_time(world, node, voice->start + tr_sound_seconds(voice->sound) / voice->speed);
    return node;
}

void tr_node_set_data(tr_world *world, tr_node node, const char *bytes, size_t size)
{
    tr_record *record = tr_record_of(world, node);
    tr_data_row row = {size ? tr_copy(bytes, size) : NULL, size};
    if (record->flags & TR_HAS_DATA)
        free(((tr_data_row *)tr_side_row(world, TR_DATA, node))->bytes);
    if (row.bytes)
        *(tr_data_row *)tr_side_make(world, TR_DATA, node) = row;
    tr_set_flag(record, TR_HAS_DATA, size > 0);
}

static void copy_row(tr_world *world, tr_side_table table, tr_node from, tr_node to)
{
    memcpy(tr_side_make(world, table, to), tr_side_row(world, table, from), world->side[table].item_size);
}

static tr_node copy_node(tr_world *world, tr_node original, tr_node parent)
{
    const tr_record from = *tr_record_of(world, original);
    tr_node copy = add_node(world, parent, from.kind, from.mesh);
    tr_record *record = tr_record_of(world, copy);
    record->pose = from.pose;
    record->material = tr_material_retain(from.material);
    record->flags |=
        from.flags & (TR_HIDDEN | TR_HAS_ANGLES | TR_HAD_ANGLES | TR_HAS_MODELLING | TR_IN_MODEL | TR_SOLID);
    if (from.flags & TR_HAD_ANGLES)
        copy_row(world, TR_ANGLES, original, copy);
    if (from.flags & TR_HAS_MODELLING)
        copy_row(world, TR_MODELLING, original, copy);
    if (from.kind == TR_CAMERA)
        copy_row(world, TR_LENSES, original, copy);
    if (from.kind == TR_LIGHT)
        copy_row(world, TR_LIGHTS, original, copy);
    if (from.kind == TR_SOUND)
        give_voice(world, copy, tr_node_voice(world, original));
    if (from.kind & TR_ANY_SIGN)
        tr_sign_copy(world, original, copy);
    if (from.kind & TR_ANY_SCENERY) {
        copy_row(world, TR_SCENERY, original, copy);
        tr_elevation_retain(tr_node_elevation(world, copy));
    }
    tr_footing footing = tr_node_footing(world, original);
    tr_node_set_footing(world, copy, &footing);
    tr_node_set_label(world, copy, tr_node_label(world, original));
    tr_node_set_audience(world, copy, tr_node_audience(world, original));
    tr_node_set_body_look(world, copy, from.look);
    tr_node_set_trail(world, copy, tr_node_trail(world, original));
    tr_node_set_velocity(world, copy, tr_node_velocity(world, original));
    tr_node_set_spin(world, copy, tr_node_spin(world, original));
    tr_node_set_physics_material(world, copy, tr_node_physics_material(world, original));
    tr_emitter emitter = tr_node_emitter(world, original);
    tr_node_set_emitter(world, copy, &emitter);
    if (tr_sparse_set_has(&world->rosters[TR_MORTAL_SET], original))
        tr_node_set_end_time(world, copy, tr_node_end_time(world, original));
    tr_rig_copy(world, original, copy);
    if (from.flags & TR_HAS_TAGS)
        tr_node_set_tags(world, copy, tr_node_tags(world, original));
    if (from.flags & TR_HAS_DATA) {
        const tr_data_row *data = tr_side_row(world, TR_DATA, original);
        tr_node_set_data(world, copy, data->bytes, data->size);
    }
    return copy;
}

tr_node tr_node_clone(tr_world *world, tr_node original, tr_error *err)
{
    size_t size = 0;
    TR_EACH_IN_TREE (node, world, original)
        size++;
    if (!tr_check_room(world, size, err))
        return TR_WORLD;

    tr_node clone = copy_node(world, original, tr_node_parent(world, original));
    tr_node last = original, last_copy = clone;
    for (tr_node part = original; (part = tr_node_next_in_tree(world, original, part));) {
        if (tr_record_of(world, part)->flags & TR_COSTUME)
            continue;
        for (; last != tr_node_parent(world, part); last = tr_node_parent(world, last))
            last_copy = tr_node_parent(world, last_copy);
        last = part;
        last_copy = copy_node(world, part, last_copy);
        if (tr_node_name(world, part))
            tr_name_add(world, last_copy, tr_node_name(world, part));
    }
    tr_rig_end_copying(world, original);
    return clone;
}

static void drop_ownerships(tr_world *world, tr_node node)
{
    tr_record *record = tr_record_of(world, node);
    if (record->flags & TR_HAS_TAGS)
        tr_node_set_tags(world, node, "");
    tr_node_set_data(world, node, NULL, 0);
    tr_node_set_label(world, node, TR_NO_TEXT);
    tr_node_set_trail(world, node, 0);
    tr_node_set_velocity(world, node, TR_ZERO);
    tr_node_set_spin(world, node, TR_ZERO);
    tr_node_set_physics_material(world, node, TR_USUAL_PHYSICS_MATERIAL);
    tr_node_set_footing(world, node, &(tr_footing){0});
    tr_material_release(record->material);
    record->material = NULL;
}

void tr_node_reset(tr_world *world, tr_node node)
{
    drop_ownerships(world, node);
    tr_record *record = tr_record_of(world, node);
    tr_set_flag(record,
                TR_HIDDEN | TR_HAS_ANGLES | TR_HAD_ANGLES | TR_HAS_MODELLING | TR_HAS_PACE | TR_SOLID | TR_PRIVATE |
                    TR_HAS_BELONGING,
                false);
    record->pose = TR_REST_POSE;
    if (record->kind == TR_CAMERA)
        *(tr_lens *)tr_side_row(world, TR_LENSES, node) = DEFAULT_LENS;
    tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_ALL_PROPERTIES);
}

static void delete_leaf(tr_world *world, tr_node node)
{
    uint32_t slot = tr_node_slot(node);
    tr_record *record = tr_record_of(world, node);
    drop_ownerships(world, node);
    for (int i = 0; i < TR_SPARSE_SET_COUNT; i++)
        tr_sparse_set_drop(&world->rosters[i], node);
    if (record->kind & TR_ANY_SIGN)
        tr_sign_drop(world, node);
    tr_elevation_release(tr_node_elevation(world, node));
    if (record->kind == TR_SOUND)
        tr_sound_release(tr_node_voice(world, node)->sound);
    if (node == world->settings.camera) {
        world->settings.camera = world->first_camera;
        tr_journal_note(world, TR_WORLD, TR_SETTINGS_CHANGED);
    }
    tr_rig_leave(world, node);
    tr_name_drop(world, node);
    tr_derived_forget(world, node);
    tr_journal_note(world, node, TR_DELETED);
    tr_mesh_release(record->mesh);
    tr_tree_unlink(world, slot);
    world->object_count--;

    *record = (tr_record){.generation = record->generation + 1, .flags = record->flags & TR_QUEUED};
    if (record->generation != UINT32_MAX) { /* a slot that has run out of generations is retired */
        record->next = world->first_free;
        world->first_free = slot;
    }
}

static void set_down(tr_world *world, tr_node camera)
{
    tr_pose pose = {tr_node_world_position(world, camera), tr_quat_from_axes(tr_node_world_axes(world, camera)),
                    TR_ONES};
    const char *name = tr_node_name(world, camera);
    tr_node_place(world, camera, TR_WORLD, name && !tr_find_part(world, TR_WORLD, name) ? name : NULL);
    tr_node_set_pose(world, camera, &pose);
}

void tr_node_delete(tr_world *world, tr_node node)
{
    TR_REQUIRE(node != TR_WORLD && node != world->first_camera);
    if (world->first_camera && tr_node_contains(world, node, world->first_camera))
        set_down(world, world->first_camera);
    for (tr_node at = node;;) {
        while (tr_node_first_part(world, at))
            at = tr_node_first_part(world, at);
        tr_node parent = tr_node_parent(world, at);
        delete_leaf(world, at);
        if (at == node)
            return;
        at = parent;
    }
}

bool tr_node_exists(const tr_world *world, tr_node node)
{
    uint32_t slot = tr_node_slot(node);
    return slot < world->records.count && tr_handle_at(world, slot) == node &&
           (world->records.items[slot].flags & TR_ALIVE);
}

tr_kind tr_node_kind(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->kind;
}

const char *tr_kind_name(tr_kind kind)
{
    return kind == TR_SHAPE          ? "shape"
           : kind == TR_CAMERA       ? "camera"
           : kind == TR_LIGHT        ? "light"
           : kind == TR_SOUND        ? "sound"
           : kind == TR_TEXT_SIGN    ? "text"
           : kind == TR_PICTURE_SIGN ? "picture"
           : kind == TR_TERRAIN      ? "terrain"
           : kind == TR_FOREST       ? "forest"
           : kind == TR_WATER        ? "body of water"
           : kind == TR_SKY          ? "sky"
                                     : "group";
}

const tr_mesh *tr_node_mesh(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->mesh;
}

const tr_lens *tr_node_lens(const tr_world *world, tr_node node)
{
    return tr_node_kind(world, node) == TR_CAMERA ? tr_side_row(world, TR_LENSES, node) : NULL;
}

const tr_light *tr_node_light(const tr_world *world, tr_node node)
{
    return tr_node_kind(world, node) == TR_LIGHT ? tr_side_row(world, TR_LIGHTS, node) : NULL;
}

const tr_voice *tr_node_voice(const tr_world *world, tr_node node)
{
    return tr_node_kind(world, node) == TR_SOUND ? tr_side_row(world, TR_VOICES, node) : NULL;
}

const tr_nodes *tr_world_sounds(const tr_world *world)
{
    return &world->rosters[TR_SOUND_SET].nodes;
}

const tr_nodes *tr_world_lights(const tr_world *world)
{
    return &world->rosters[TR_LIGHT_SET].nodes;
}
