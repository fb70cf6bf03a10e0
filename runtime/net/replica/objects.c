/* Makes a node for each of the host's objects, and places it in the tree. */
#include "net/replica/objects.h"

#include "base/encoding.h"
#include "scene/components/name.h"
#include "scene/replica_access.h"

#include <string.h>

/* Each cylinder or disc of new proportions costs some 40 kB, and a torus up to four times that. */
enum { MOST_OBJECTS = 2000000, MOST_PROPORTIONS = 20000 };

tr_replica_object *tr_replica_object_find(const tr_replica *replica, uint64_t id)
{
    tr_replica_object *object = tr_table_find(&replica->objects, tr_hash_number(id));
    return object && tr_node_exists(replica->world, object->node) ? object : NULL;
}

static tr_replica_object **place_for(const tr_replica *replica, tr_node node)
{
    tr_replica_object **place = tr_sparse_find(&replica->by_slot, tr_node_slot(node));
    return place && *place && (*place)->node == node ? place : NULL;
}

tr_replica_object *tr_replica_object_at(const tr_replica *replica, tr_node node)
{
    tr_replica_object **place = tr_node_exists(replica->world, node) ? place_for(replica, node) : NULL;
    return place ? *place : NULL;
}

static tr_mesh *primitive_among(tr_world *world, tr_reader fields)
{
    for (tr_wire_field field; tr_get_field(&fields, &field);) {
        double numbers[4];
        if (field.key != TR_EXTRA_KEY(TR_EXTRA_PRIMITIVE) || !tr_field_numbers(&field, numbers, 4) || numbers[0] < 0 ||
            numbers[0] > TR_TORUS)
            continue;
        tr_primitive primitive = {(tr_shape)numbers[0], {numbers[1], numbers[2], numbers[3]}};
        bool is_round = primitive.shape == TR_CYLINDER || primitive.shape == TR_DISC;
        size_t most = primitive.shape == TR_TORUS ? MOST_PROPORTIONS / 4 : is_round ? MOST_PROPORTIONS : SIZE_MAX;
        if (tr_primitive_is_sound(&primitive) && tr_world_meshes(world)->unit_shapes.count < most)
            return tr_mesh_from_primitive(tr_world_meshes(world), &primitive);
    }
    return NULL;
}

/* A kind that is not known here becomes a group, which still holds its children. */
static tr_kind kind_for(uint64_t number)
{
    bool is_known = number <= TR_ANY_KIND && (number & (number - 1)) == 0;
    return number == TR_FIRST_CAMERA_KIND ? TR_CAMERA : is_known ? (tr_kind)number : TR_GROUP;
}

static tr_node make_node(tr_replica *replica, uint64_t number, tr_reader fields)
{
    tr_world *world = replica->world;
    tr_node first_camera = tr_world_first_camera(world);
    if (number == TR_FIRST_CAMERA_KIND && !tr_replica_object_at(replica, first_camera)) {
        tr_node_delete_or_reset(world, first_camera);
        return first_camera;
    }
    tr_kind kind = kind_for(number);
    tr_mesh *mesh = kind == TR_SHAPE ? primitive_among(world, fields) : NULL;
    tr_node node = tr_node_create(world, kind == TR_SHAPE && !mesh ? TR_GROUP : kind, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    return node;
}

tr_replica_object *tr_replica_object_create(tr_replica *replica, uint64_t id, uint64_t kind, tr_reader fields)
{
    tr_node node = id && replica->objects.count < MOST_OBJECTS ? make_node(replica, kind, fields) : TR_WORLD;
    if (!node)
        return NULL;
    tr_replica_object *object = TR_NEW(tr_replica_object);
    *object = (tr_replica_object){.id = id, .node = node, .kind = kind_for(kind)};
    tr_table_add(&replica->objects, &object->link, tr_hash_number(id));
    *(tr_replica_object **)tr_sparse_make(&replica->by_slot, tr_node_slot(node)) = object;
    return object;
}

/* If a sibling has the name, it loses it: the record that renames or moves that sibling has yet to come. */
void tr_replica_object_place(tr_replica *replica, tr_replica_object *object, tr_reader place)
{
    tr_world *world = replica->world;
    tr_node parent = tr_replica_node(replica, tr_get_count(&place));
    bool in_model = tr_get_byte(&place);
    tr_reader given = tr_get_sized(&place);
    size_t length = tr_reader_left(&given);
    if (place.failed || length > TR_MAX_NAME || !tr_node_check_place(world, object->node, parent, NULL, &(tr_error){0}))
        return;
    char *name = length ? tr_mend_utf8((const char *)given.at, length) : NULL;
    bool is_named = name && tr_check_name(name, &(tr_error){0});
    tr_node namesake = is_named ? tr_find_child(world, parent, name) : TR_WORLD;
    if (namesake)
        tr_node_place(world, namesake, parent, NULL);
    tr_node_place(world, object->node, parent, is_named ? name : NULL);
    tr_node_set_in_model(world, object->node, in_model);
    free(name);
}

void tr_replica_object_free(tr_replica *replica, tr_replica_object *object)
{
    tr_replica_object **place = place_for(replica, object->node);
    if (place)
        *place = NULL;
    replica->memory -= object->memory;
    tr_table_remove(&replica->objects, &object->link);
    free(object->followed_ids.items);
    free(object);
}

tr_node tr_replica_node(const tr_replica *replica, uint64_t id)
{
    const tr_replica_object *object = tr_replica_object_find(replica, id);
    return object ? object->node : TR_WORLD;
}

uint64_t tr_replica_id(const tr_replica *replica, tr_node node)
{
    const tr_replica_object *object = tr_replica_object_at(replica, node);
    return object ? object->id : 0;
}
