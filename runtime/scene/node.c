/* Making, cloning, resetting and deleting objects, and the components of cameras, lights and sounds. */
#include "scene/node.h"

#include "scene/component.h"
#include "scene/components/lifetime.h"
#include "scene/components/line.h"
#include "scene/components/name.h"

#define KIND_DESCRIPTOR(id, bit, ...) [bit] = {__VA_ARGS__},
static const tr_kind_descriptor KINDS[TR_KIND_COUNT] = {TR_KINDS(KIND_DESCRIPTOR)};

static void retain_sound(tr_world *world, tr_node node, void *row)
{
    tr_sound_retain(((tr_voice *)row)->sound);
}

/* On a replica, a voice has no sound until that has been downloaded. */
static void list_if_audible(tr_world *world, tr_node node, void *row)
{
    tr_component_set_member(world, node, TR_VOICE_COMPONENT, ((tr_voice *)row)->sound != NULL);
}

static void release_sound(tr_world *world, tr_node node, void *row)
{
    tr_sound_release(((tr_voice *)row)->sound);
}

const tr_component TR_DATA_DESCRIPTOR = {sizeof(tr_text), .flags = TR_DROPPED_AT_DEFAULT};
const tr_component TR_LENS_DESCRIPTOR = {sizeof(tr_lens)};
const tr_component TR_LIGHT_DESCRIPTOR = {sizeof(tr_light), .flags = TR_LISTED};
const tr_component TR_VOICE_DESCRIPTOR = {sizeof(tr_voice), &(const tr_voice){.speed = 1}, .copy = retain_sound,
                                          .changed = list_if_audible, .release = release_sound};

const tr_kind_descriptor *tr_kind_describe(tr_kind kind)
{
    return &KINDS[__builtin_ctz(kind ? kind : TR_GROUP)];
}

const char *tr_kind_noun(tr_kind kind)
{
    return kind == TR_AXES ? "set of axes" : tr_kind_name(kind);
}

const char *tr_kind_name(tr_kind kind)
{
    return tr_kind_describe(kind)->name;
}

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

static tr_node add_node(tr_world *world, tr_node parent, tr_kind kind, tr_mesh *mesh, tr_component_mask components)
{
    uint32_t slot = take_slot(world);
    tr_record *record = &world->records.items[slot];
    *record = (tr_record){.pose = TR_REST_POSE,
                          .mesh = tr_mesh_retain(mesh),
                          .generation = record->generation,
                          .flags = TR_ALIVE | (record->flags & TR_QUEUED)};
    tr_record_set_kind(record, kind);
    tr_tree_link(world, slot, tr_node_slot(parent));
    world->object_count++;

    tr_node node = tr_handle_at(world, slot);
    if (components)
        tr_components_add(world, node, components);
    tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_CREATED);
    return node;
}

tr_node tr_node_create(tr_world *world, tr_kind kind, tr_mesh *mesh, tr_error *err)
{
    TR_REQUIRE((kind == TR_SHAPE) == (mesh != NULL));
    return tr_check_room(world, 1, err) ? add_node(world, TR_WORLD, kind, mesh, tr_kind_describe(kind)->components)
                                        : TR_WORLD;
}

void tr_node_set_voice(tr_world *world, tr_node node, const tr_voice *voice)
{
    tr_voice *row = tr_component_edit(world, node, TR_VOICE_COMPONENT);
    tr_sound_retain(voice->sound);
    tr_sound_release(row->sound);
    *row = *voice;
    tr_component_changed(world, node, TR_VOICE_COMPONENT);
}

tr_node tr_node_create_sound(tr_world *world, const tr_voice *voice, tr_error *err)
{
    tr_node node = tr_node_create(world, TR_SOUND, NULL, err);
    if (node)
        tr_node_set_voice(world, node, voice);
    if (node && !voice->loop)
        tr_node_set_end_time(world, node, voice->start + tr_sound_seconds(voice->sound) / voice->speed);
    return node;
}

static tr_node copy_node(tr_world *world, tr_node original, tr_node parent)
{
    const tr_record from = *tr_record_of(world, original);
    tr_node copy = add_node(world, parent, tr_record_kind(&from), from.mesh, 0);
    tr_record *record = tr_record_of(world, copy);
    record->pose = from.pose;
    record->material = tr_material_retain(from.material);
    record->flags |= from.flags & TR_SETTING_FLAGS;
    tr_components_copy(world, original, copy);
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
        if (tr_record_of(world, part)->flags & TR_RENDER_ONLY)
            continue;
        for (; last != tr_node_parent(world, part); last = tr_node_parent(world, last))
            last_copy = tr_node_parent(world, last_copy);
        last = part;
        last_copy = copy_node(world, part, last_copy);
        if (tr_node_name(world, part))
            tr_name_add(world, last_copy, tr_node_name(world, part));
    }
    tr_rig_end_copying(world, original);
    tr_lines_end_copying(world, original, clone);
    return clone;
}

void tr_node_reset(tr_world *world, tr_node node)
{
    tr_record *record = tr_record_of(world, node);
    tr_components_remove(world, node, ~TR_WITH(TR_NAME_COMPONENT));
    tr_components_add(world, node, tr_kind_describe(tr_record_kind(record))->components);
    tr_material_release(record->material);
    record->material = NULL;
    record->pose = TR_REST_POSE;
    tr_set_flag(record, TR_SETTING_FLAGS, false);
    tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_ALL_PROPERTIES);
}

static void delete_leaf(tr_world *world, tr_node node)
{
    uint32_t slot = tr_node_slot(node);
    tr_record *record = tr_record_of(world, node);
    tr_components_remove(world, node, record->components);
    tr_material_release(record->material);
    record->material = NULL;
    if (node == world->settings.camera) {
        world->settings.camera = world->first_camera;
        tr_journal_note(world, TR_WORLD, TR_SETTINGS_CHANGED);
    }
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

static void move_to_top_level(tr_world *world, tr_node camera)
{
    tr_pose pose = {tr_node_world_position(world, camera), tr_quat_from_axes(tr_node_world_axes(world, camera)),
                    TR_ONES};
    const char *name = tr_node_name(world, camera);
    tr_node_place(world, camera, TR_WORLD, name && !tr_find_child(world, TR_WORLD, name) ? name : NULL);
    tr_node_set_pose(world, camera, &pose);
}

void tr_node_delete(tr_world *world, tr_node node)
{
    TR_REQUIRE(node != TR_WORLD && node != world->first_camera);
    if (world->first_camera && tr_node_contains(world, node, world->first_camera))
        move_to_top_level(world, world->first_camera);
    for (tr_node at = node;;) {
        while (tr_node_first_child(world, at))
            at = tr_node_first_child(world, at);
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
    return tr_record_kind(tr_record_of(world, node));
}

const tr_mesh *tr_node_mesh(const tr_world *world, tr_node node)
{
    return tr_record_of(world, node)->mesh;
}

const tr_lens *tr_node_lens(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_LENS_COMPONENT);
}

const tr_light *tr_node_light(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_LIGHT_COMPONENT);
}

const tr_voice *tr_node_voice(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_VOICE_COMPONENT);
}

const tr_nodes *tr_world_sounds(const tr_world *world)
{
    return tr_component_members(world, TR_VOICE_COMPONENT);
}

const tr_nodes *tr_world_lights(const tr_world *world)
{
    return tr_component_members(world, TR_LIGHT_COMPONENT);
}
