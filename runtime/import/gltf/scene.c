/* A glTF scene's tree of nodes, with their meshes, instances, lights and cameras. */
#include "import/gltf/reader.h"

#include "import/node.h"

/* A mesh's primitives, which are the geometries from `first` to before `end`. Joints and weights belong to a geometry,
 * so nodes share one only if they agree on both. */
typedef struct {
    bool converted;
    int skin;
    tr_gltf_vector weights;
    uint32_t first, end;
} converted_mesh;

typedef struct {
    int node;
    uint32_t parent;
    bool closes; /* this entry marks the end of the node's descendants */
} pending_node;

typedef struct {
    tr_gltf_reader *reader;
    converted_mesh *meshes; /* the latest conversion of each */
    TR_ARRAY(pending_node) pending;
} scene_builder;

static bool same_numbers(tr_gltf_vector a, tr_gltf_vector b)
{
    bool same = a.count == b.count;
    for (size_t i = 0; same && a.items != b.items && i < a.count; i++)
        same = a.items[i] == b.items[i];
    return same;
}

static converted_mesh convert_mesh(scene_builder *builder, const tr_gltf_node *node)
{
    tr_gltf_reader *reader = builder->reader;
    const tr_gltf_mesh *mesh = &reader->document->meshes.items[node->mesh];
    tr_gltf_vector weights = node->weights.count ? node->weights : mesh->weights;
    converted_mesh *result = &builder->meshes[node->mesh];
    if (result->converted && result->skin == node->skin && same_numbers(result->weights, weights))
        return *result;
    const tr_gltf_skin *skin =
        node->skin < 0 ? NULL : TR_GLTF_ITEM(reader, "skin", reader->document->skins, node->skin);
    *result = (converted_mesh){true, node->skin, weights, (uint32_t)reader->job->model->geometries.count};
    for (size_t i = 0; i < mesh->primitives.count && tr_gltf_spend(reader, 1); i++)
        tr_gltf_add_primitive(reader, &mesh->primitives.items[i], skin, weights);
    result->end = (uint32_t)reader->job->model->geometries.count;
    return *result;
}

static bool has_room(const tr_gltf_reader *reader)
{
    return !reader->failed && reader->job->model->nodes.count <= TR_MAX_MODEL_NODES;
}

static void attach_mesh(tr_import_job *job, uint32_t node, converted_mesh mesh)
{
    if (mesh.end - mesh.first == 1 && !tr_has_local_origin(job, mesh.first))
        job->model->nodes.items[node].geometry = mesh.first;
    else
        for (uint32_t geometry = mesh.first; geometry < mesh.end; geometry++)
            tr_add_mesh_node(job, node, geometry);
}

/* Any of them may be NULL. */
static tr_pose pose_from(const double *translation, const double *rotation, const double *scale)
{
    return (tr_pose){translation ? tr_gltf_vec3(translation) : TR_ZERO,
                     rotation ? (tr_quat){rotation[0], rotation[1], rotation[2], rotation[3]} : TR_NO_TURN,
                     scale ? tr_gltf_vec3(scale) : TR_ONES};
}

/* EXT_mesh_gpu_instancing: a nameless node for each copy. False if the node has none. */
static bool add_instances(tr_gltf_reader *reader, const tr_gltf_node *from, uint32_t node, converted_mesh mesh)
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    tr_json extension = tr_gltf_extension(from->extensions, "EXT_mesh_gpu_instancing");
    tr_gltf_values parts[3] = {0};
    tr_gltf_range range = TR_GLTF_ALL;
    for (int i = 0; i < 3; i++) {
        int accessor = tr_gltf_integer(tr_gltf_member(&extension, "attributes", TR_JSON_OBJECT), names[i], -1);
        if (accessor >= 0) {
            parts[i] = tr_gltf_read_accessor(reader, accessor, i == 1 ? 4 : 3, range, NULL);
            range.count = parts[i].count;
        }
    }
    bool has_instances = range.count != SIZE_MAX;
    for (size_t copy = 0; has_instances && copy < range.count && has_room(reader); copy++) {
        const double *numbers[3];
        for (int i = 0; i < 3; i++)
            numbers[i] = parts[i].items ? tr_gltf_element(&parts[i], copy) : NULL;
        attach_mesh(reader->job,
                    tr_add_node(reader->job, "", node, TR_NONE, pose_from(numbers[0], numbers[1], numbers[2])), mesh);
    }
    for (int i = 0; i < 3; i++)
        free(parts[i].items);
    tr_json_free(&extension);
    return has_instances;
}

static const double *numbers_of(tr_gltf_vector vector, size_t count)
{
    return vector.count == count ? vector.items : NULL;
}

/* A node with no name takes its mesh's. */
static uint32_t place_node(tr_import_job *job, const tr_gltf_node *from, const tr_gltf_mesh *mesh, uint32_t parent)
{
    char *name = tr_copy_text(!*from->name && mesh ? mesh->name : from->name);
    for (char *at = name; (at = strpbrk(at, "\b\f\n\r\t"));)
        *at = ' ';
    tr_pose pose =
        pose_from(numbers_of(from->translation, 3), numbers_of(from->rotation, 4), numbers_of(from->scale, 3));
    /* A quaternion of the wrong length also scales, as it did when the world stored the model. */
    double squared_length = tr_quat_dot(pose.orientation, pose.orientation);
    bool distorts = job->is_stored && fabs(squared_length - 1) > 1e-3 && tr_is_sane(squared_length);
    tr_affine frame = from->matrix.count == 16 ? tr_gltf_affine(from->matrix.items) : tr_affine_from_pose(&pose);
    uint32_t node = from->matrix.count == 16 || distorts ? tr_add_framed_node(job, name, parent, &frame)
                                                         : tr_add_node(job, name, parent, TR_NONE, pose);
    free(name);
    return node;
}

static void queue_nodes(scene_builder *builder, tr_gltf_indices nodes, uint32_t parent)
{
    for (size_t i = nodes.count; i-- > 0;)
        TR_PUSH(builder->pending, (pending_node){nodes.items[i], parent});
}

static void add_node(scene_builder *builder, pending_node next)
{
    tr_gltf_reader *reader = builder->reader;
    const tr_gltf_node *from = TR_GLTF_ITEM(reader, "node", reader->document->nodes, next.node);
    if (!from || !tr_gltf_spend(reader, (double)(strlen(from->name) + strlen(from->extensions))))
        return;
    if (reader->nodes[next.node].is_open)
        tr_gltf_set_failure(reader, "the glTF file is corrupt: node %d is inside itself", next.node);
    const tr_gltf_mesh *mesh =
        from->mesh < 0 ? NULL : TR_GLTF_ITEM(reader, "mesh", reader->document->meshes, from->mesh);
    uint32_t node = place_node(reader->job, from, mesh, next.parent);
    if (mesh) {
        converted_mesh converted = convert_mesh(builder, from);
        if (!add_instances(reader, from, node, converted))
            attach_mesh(reader->job, node, converted);
    }
    tr_gltf_add_light(reader, from, node);
    tr_gltf_add_camera(reader, from, node);
    reader->nodes[next.node] = (tr_gltf_placed_node){node, (uint32_t)reader->job->model->nodes.count, true, true};
    TR_PUSH(builder->pending, (pending_node){next.node, .closes = true});
    queue_nodes(builder, from->children, node);
}

/* Several roots get a nameless one above them. */
static void queue_roots(scene_builder *builder, tr_gltf_indices roots)
{
    queue_nodes(builder, roots,
                roots.count == 1 ? TR_NONE : tr_add_node(builder->reader->job, "", TR_NONE, TR_NONE, TR_REST_POSE));
}

/* For a file with no scene. */
static void queue_orphans(scene_builder *builder)
{
    const tr_gltf_document *document = builder->reader->document;
    bool *has_parent = tr_alloc(document->nodes.count, sizeof *has_parent);
    TR_EACH (node, document->nodes)
        TR_EACH (child, node->children)
            if (tr_gltf_check_index(builder->reader, "node", *child, document->nodes.count))
                has_parent[*child] = true;
    TR_ARRAY(int) roots = {0};
    for (size_t i = 0; i < document->nodes.count; i++)
        if (!has_parent[i])
            TR_PUSH(roots, (int)i);
    queue_roots(builder, (tr_gltf_indices){roots.items, roots.count});
    free(roots.items);
    free(has_parent);
}

/* A joint that is not in the scene holds its vertices where the mesh's own node has them. */
static void bind_joints(const tr_gltf_reader *reader)
{
    const tr_model *model = reader->job->model;
    bool *bound = tr_alloc(model->geometries.count, sizeof *bound);
    for (uint32_t holder = 0; holder < model->nodes.count; holder++) {
        uint32_t geometry = model->nodes.items[holder].geometry;
        if (geometry == TR_NONE || bound[geometry])
            continue;
        bound[geometry] = true;
        TR_EACH (joint, model->geometries.items[geometry]->joints) {
            tr_gltf_placed_node placed = reader->nodes[joint->node];
            joint->node = placed.in_scene ? placed.node : holder;
            if (!placed.in_scene)
                joint->inverse_bind = TR_IDENTITY;
        }
    }
    free(bound);
}

void tr_gltf_add_scene(tr_gltf_reader *reader)
{
    const tr_gltf_document *document = reader->document;
    scene_builder builder = {reader, tr_alloc(document->meshes.count, sizeof(converted_mesh))};
    int scene = document->scene < 0 ? 0 : document->scene;
    if (!document->scenes.count)
        queue_orphans(&builder);
    else if (tr_gltf_check_index(reader, "scene", scene, document->scenes.count))
        queue_roots(&builder, document->scenes.items[scene]);
    while (builder.pending.count && has_room(reader)) {
        pending_node next = builder.pending.items[--builder.pending.count];
        if (next.closes)
            reader->nodes[next.node].is_open = false;
        else
            add_node(&builder, next);
    }
    if (!reader->failed)
        bind_joints(reader);
    free(builder.pending.items);
    free(builder.meshes);
}
