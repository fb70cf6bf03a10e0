/* Creating, clearing and destroying a world, and its clock and settings. */
#include "scene/world.h"

#include "scene/component.h"
#include "scene/components/emitter.h"
#include "scene/components/line.h"
#include "scene/components/name.h"
#include "scene/outdoors/earthworks.h"

static void reset_first_camera(tr_world *world)
{
    tr_node camera = world->first_camera;
    tr_node_reset(world, camera);
    tr_node namesake = tr_find_child(world, TR_WORLD, "camera");
    tr_node_place(world, camera, TR_WORLD, namesake && namesake != camera ? NULL : "camera");
    tr_node_set_angles(world, camera, (tr_angles){.yaw = 180});
    tr_world_settings settings = world->settings;
    settings.camera = camera;
    tr_world_set_settings(world, &settings);
}

tr_world *tr_world_create(void)
{
    tr_world *world = TR_NEW(tr_world);
    tr_component_tables_init(world);
    world->earthworks = tr_earthworks_create();
    world->derived = TR_NEW(tr_derived);
    world->derived->inheritance.item_size = sizeof(tr_inheritance);
    world->derived->index = tr_index_create();
    world->derived->solids = tr_index_create();
    tr_material_library_init(&world->derived->materials);
    TR_PUSH(world->records, (tr_record){.pose = TR_REST_POSE});
    world->settings = (tr_world_settings){.background = {0.13, 0.15, 0.2, 1},
                                          .fill = 1,
                                          .culling = true,
                                          .aspect = 16.0 / 9,
                                          .exposure = 1,
                                          .occlusion = 1,
                                          .bloom = 0.1};
    tr_error unused;
    world->first_camera = tr_node_create(world, TR_CAMERA, NULL, &unused);
    reset_first_camera(world);
    return world;
}

/* Newest first, so that the slots are handed out again in their first order. */
static void delete_children(tr_world *world, tr_node root, tr_node spared)
{
    tr_nodes doomed = {0};
    TR_EACH_CHILD (part, world, root)
        if (part != spared && !(tr_record_of(world, part)->flags & TR_OWNED))
            TR_PUSH(doomed, part);
    while (doomed.count)
        tr_node_delete(world, doomed.items[--doomed.count]);
    free(doomed.items);
}

void tr_world_clear(tr_world *world)
{
    delete_children(world, world->first_camera, TR_WORLD);
    delete_children(world, TR_WORLD, world->first_camera);
    tr_world_remove_earthworks(world, false);
    reset_first_camera(world);
}

void tr_world_destroy(tr_world *world)
{
    if (!world)
        return;
    tr_derived *derived = world->derived;
    tr_index_clear(derived->index);
    tr_index_clear(derived->solids);
    world->first_camera = world->settings.camera = TR_WORLD;
    while (tr_node_first_child(world, TR_WORLD)) {
        tr_node_delete(world, tr_node_first_child(world, TR_WORLD));
        tr_journal_clear(world);
    }
    if (world->contacts)
        world->contact_hooks->destroy(world->contacts);
    tr_image_release(world->settings.panorama);
    tr_earthworks_destroy(world->earthworks);
    free(world->changed_earthworks.items);
    tr_index_destroy(derived->index);
    tr_index_destroy(derived->solids);
    tr_material_library_free(&derived->materials);
    tr_sparse_free(&derived->inheritance);
    free(derived->queue.items);
    free(derived->ancestry.items);
    free(derived->found.items);
    free(derived->deformation.joints.items);
    free(derived);
    tr_component_tables_free(world);
    tr_table_free(&world->name_groups);
    tr_table_free(&world->names);
    tr_table_free(&world->tags);
    tr_mesh_library_free(&world->meshes);
    free(world->records.items);
    free(world->journal.items);
    free(world->poses_before.items);
    free(world->poses_set_aside.items);
    free(world);
}

const tr_world_settings *tr_world_get_settings(const tr_world *world)
{
    return &world->settings;
}

void tr_world_set_settings(tr_world *world, const tr_world_settings *settings)
{
    TR_REQUIRE(tr_node_kind(world, settings->camera) == TR_CAMERA);
    tr_image_retain(settings->panorama);
    tr_image_release(world->settings.panorama);
    world->settings = *settings;
    tr_journal_note(world, TR_WORLD, TR_SETTINGS_CHANGED);
}

double tr_world_time(const tr_world *world)
{
    return world->time;
}

void tr_world_set_time(tr_world *world, double time)
{
    world->time_before = world->time;
    world->time = time;
}

void tr_world_end_frame(tr_world *world)
{
    tr_trails_record(world);
    tr_lines_end_frame(world);
}

bool tr_world_is_animating(const tr_world *world)
{
    return tr_signs_are_fading(world) || tr_trails_are_changing(world) || tr_particles_are_moving(world) ||
           tr_scenery_is_moving(world);
}

tr_node tr_world_first_camera(const tr_world *world)
{
    return world->first_camera;
}
tr_mesh_library *tr_world_meshes(tr_world *world)
{
    return &world->meshes;
}
size_t tr_world_object_count(const tr_world *world)
{
    return world->object_count;
}
uint64_t tr_world_structure_version(const tr_world *world)
{
    return world->structure_version;
}
