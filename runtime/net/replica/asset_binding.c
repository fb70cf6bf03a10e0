/* Asks the cache for the assets that records name, and binds each to its object once it has come. */
#include "net/replica/asset_binding.h"

#include "net/replica/animation.h"
#include "net/replica/objects.h"
#include "net/replica/one_shot_sounds.h"
#include "net/replica/outlines.h"
#include "scene/outdoors/outdoors.h"
#include "scene/replica_access.h"

#include <string.h>

typedef struct tr_shared_rig {
    tr_link link; /* by the host's number for it */
    tr_rig *rig;
    size_t uses;
} shared_rig;

static void read_rig(tr_replica *replica, tr_replica_object *object, tr_reader in)
{
    const uint8_t *hash = tr_get_hash(&in);
    object->rig_id = tr_get_count(&in);
    object->rig_index = (uint32_t)(tr_get_count(&in) - 1);
    while (tr_reader_left(&in)) {
        tr_affine joint;
        joint.x = tr_get_vector(&in);
        joint.y = tr_get_vector(&in);
        joint.z = tr_get_vector(&in);
        joint.origin = tr_get_vector(&in);
        TR_PUSH(object->held_joints, joint);
    }
    object->asset = tr_asset_cache_take(&replica->assets, in.failed ? NULL : hash);
}

/* With no grid at all, the terrain would be taken for one that grows from its seed. */
static void give_blank_grid(tr_world *world, tr_node terrain, bool is_awaited)
{
    tr_elevation *blank = tr_elevation_create(2, 2);
    blank->is_awaited = is_awaited;
    tr_node_give_elevation(world, terrain, blank);
    tr_elevation_release(blank);
}

void tr_asset_binding_read(tr_replica *replica, tr_replica_object *object, tr_extra extra, const tr_wire_field *field)
{
    tr_reader in = field->body;
    bool is_bare = tr_node_kind(replica->world, object->node) == TR_GROUP;
    tr_voice voice;
    if (object->asset)
        return;
    if (extra == TR_EXTRA_RIG && is_bare) {
        read_rig(replica, object, in);
    } else if (extra == TR_EXTRA_MESH && is_bare && object->kind == TR_SHAPE && tr_reader_left(&in) == TR_HASH_SIZE) {
        object->asset = tr_asset_cache_take(&replica->assets, in.at);
    } else if (extra == TR_EXTRA_MESH && tr_node_kind(replica->world, object->node) == TR_TERRAIN &&
               tr_reader_left(&in) == TR_HASH_SIZE) {
        object->asset = tr_asset_cache_take(&replica->assets, in.at);
        give_blank_grid(replica->world, object->node, object->asset != NULL);
    } else if (extra == TR_EXTRA_VOICE && object->kind == TR_SOUND) {
        object->asset = tr_asset_cache_take(&replica->assets, tr_get_voice(&in, &voice));
        if (object->asset)
            tr_node_give_voice(replica->world, object->node, &voice);
    }
    if (object->asset)
        object->asset_use = extra;
}

void tr_asset_binding_read_picture(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                                   const tr_wire_field *field)
{
    tr_cached_asset *old = object->picture;
    object->picture =
        tr_asset_cache_take(&replica->assets, tr_reader_left(&field->body) == TR_HASH_SIZE ? field->body.at : NULL);
    object->picture_property = object->picture ? property : NULL;
    tr_cached_asset_release(&replica->assets, old);
    if (!object->picture)
        property->access->set(replica->world, object->node, property,
                              &(tr_value){.unset = field->form == TR_FORM_NOTHING && property->access->inherited});
}

void tr_asset_binding_read_morph(tr_replica *replica, tr_replica_object *object, tr_numbers weights)
{
    object->morph.count = 0;
    if (object->asset_use != TR_EXTRA_RIG)
        tr_node_set_morph_weights(replica->world, object->node, weights.items, weights.count);
    else
        TR_EACH (weight, weights)
            TR_PUSH(object->morph, *weight);
}

static void bind_rig(tr_replica *replica, tr_replica_object *object, tr_model *model)
{
    shared_rig *shared = tr_table_find(&replica->rigs, tr_hash_number(object->rig_id));
    if (!shared) {
        shared = TR_NEW(shared_rig);
        shared->rig = tr_rig_begin(model);
        tr_table_add(&replica->rigs, &shared->link, tr_hash_number(object->rig_id));
    }
    shared->uses++;
    object->rig = shared;
    if (!tr_rig_take(replica->world, shared->rig, object->node, object->rig_index, object->kind == TR_SHAPE))
        return;
    tr_node_hold_joints(replica->world, object->node, object->held_joints.items, object->held_joints.count);
    if (object->morph.count)
        tr_node_set_morph_weights(replica->world, object->node, object->morph.items, object->morph.count);
    tr_animation_play_clips(replica, object);
}

static void bind_mesh(tr_world *world, tr_node node, const tr_model *model)
{
    if (!model->geometries.count || tr_geometry_deforms(model->geometries.items[0]))
        return;
    tr_mesh *mesh = tr_mesh_from_geometry(tr_world_meshes(world), tr_geometry_retain(model->geometries.items[0]));
    tr_node_give_mesh(world, node, mesh);
    tr_mesh_release(mesh);
}

static void bind_grid(tr_world *world, tr_node terrain, const tr_model *model)
{
    if (model && model->elevation)
        tr_node_give_elevation(world, terrain, model->elevation);
    else
        give_blank_grid(world, terrain, false);
}

static void bind_asset(tr_replica *replica, tr_replica_object *object)
{
    tr_model *model = object->asset->model;
    if (tr_node_elevation(replica->world, object->node))
        bind_grid(replica->world, object->node, model);
    else if (model && object->asset_use == TR_EXTRA_RIG)
        bind_rig(replica, object, model);
    else if (model && object->asset_use == TR_EXTRA_MESH)
        bind_mesh(replica->world, object->node, model);
    else if (object->asset_use == TR_EXTRA_VOICE)
        tr_voice_begin(replica, object->node, model);
    object->asset_use = TR_EXTRA_KIND;
}

static void bind_picture(tr_world *world, tr_replica_object *object)
{
    const tr_model *model = object->picture->model;
    tr_value value = {.image = model && tr_model_is_image(model) ? model->images.items[0] : NULL};
    object->picture_property->access->set(world, object->node, object->picture_property, &value);
    object->picture_property = NULL;
}

static bool bind_what_has_come(tr_replica *replica, tr_replica_object *object)
{
    if (object->asset_use != TR_EXTRA_KIND && !object->asset->is_awaited)
        bind_asset(replica, object);
    if (object->picture_property && !object->picture->is_awaited)
        bind_picture(replica->world, object);
    return tr_outlines_bind(replica, object) && object->asset_use == TR_EXTRA_KIND && !object->picture_property;
}

void tr_bind_assets(tr_replica *replica, tr_replica_object *object)
{
    if (bind_what_has_come(replica, object) || object->is_awaiting)
        return;
    object->is_awaiting = true;
    TR_PUSH(replica->awaiting, object->id);
}

void tr_bind_awaited_assets(tr_replica *replica)
{
    /* The list also holds those that have gone meanwhile. */
    if (!replica->assets_have_come && replica->awaiting.count <= 2 * replica->objects.count)
        return;
    replica->assets_have_come = false;
    tr_ids listed = replica->awaiting;
    replica->awaiting = (tr_ids){0};
    TR_EACH (id, listed)
        if (tr_replica_object_find(replica, *id))
            tr_replica_object_find(replica, *id)->is_awaiting = false;
    TR_EACH (id, listed)
        if (tr_replica_object_find(replica, *id))
            tr_bind_assets(replica, tr_replica_object_find(replica, *id));
    free(listed.items);
}

void tr_asset_binding_release(tr_replica *replica, tr_replica_object *object)
{
    tr_cached_asset_release(&replica->assets, object->asset);
    tr_cached_asset_release(&replica->assets, object->picture);
    tr_outlines_release(replica, object);
    free(object->held_joints.items);
    free(object->morph.items);
    if (!object->rig || --object->rig->uses)
        return;
    tr_table_remove(&replica->rigs, &object->rig->link);
    tr_rig_release(object->rig->rig);
    free(object->rig);
}
