/* Assimp's tree of nodes. */
#include "import/assimp/assimp.h"

#include "import/node.h"

#include <string.h>

tr_affine tr_affine_from_assimp(const struct aiMatrix4x4 *m)
{
    const float columns[4][3] = {
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
    tr_vec3 axes[4];
    for (int i = 0; i < 4; i++)
        axes[i] =
            (tr_vec3){tr_sane_or_zero(columns[i][0]), tr_sane_or_zero(columns[i][1]), tr_sane_or_zero(columns[i][2])};
    return (tr_affine){axes[0], axes[1], axes[2], axes[3]};
}

static uint64_t hash_name(const char *name)
{
    return tr_hash_bytes(name, strlen(name));
}

const tr_converted_node *tr_next_named(const tr_conversion *conversion, const char *name,
                                       const tr_converted_node *previous)
{
    const tr_converted_node *node =
        previous ? tr_table_find_next(&previous->link) : tr_table_find(&conversion->nodes_by_name, hash_name(name));
    while (node && strcmp(node->from->mName.data, name) != 0)
        node = tr_table_find_next(&node->link);
    return node;
}

/* A bone often shares its name with the mesh that it moves. */
uint32_t tr_node_named(const tr_conversion *conversion, const char *name)
{
    const tr_converted_node *best = NULL;
    for (const tr_converted_node *node = NULL; (node = tr_next_named(conversion, name, node));)
        if (!best || (!node->mesh_nodes == !best->mesh_nodes ? node->node < best->node : !node->mesh_nodes))
            best = node;
    return best ? best->node : TR_NONE;
}

/* Whether Assimp made the name up. */
static bool is_invented(const struct aiNode *node)
{
    static const char *const prefixes[] = {"$", "<", "nodes[", "UNNAMED", "3DSMesh_", "defaultobject"};
    const char *name = node->mName.data;
    for (size_t i = 0; i < TR_COUNT(prefixes); i++)
        if (tr_starts_with(name, prefixes[i]))
            return true;
    return strstr(name, "$AssimpFbx$") || (!node->mParent && (!strcmp(name, "RootNode") || !strcmp(name, "ROOT")));
}

static bool is_animated(const struct aiScene *scene, const struct aiNode *node)
{
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        for (unsigned k = 0; k < scene->mAnimations[i]->mNumChannels; k++)
            if (strcmp(scene->mAnimations[i]->mChannels[k]->mNodeName.data, node->mName.data) == 0)
                return true;
    return false;
}

static uint32_t place_node(tr_conversion *conversion, const struct aiNode *from, uint32_t parent)
{
    tr_import_job *job = conversion->job;
    tr_affine frame = !from->mParent && conversion->dialect->root_frame
                          ? conversion->dialect->root_frame(conversion->scene)
                          : tr_affine_from_assimp(&from->mTransformation);
    const struct aiMatrix4x4 *m = &from->mTransformation;
    if (!tr_is_sane(m->c4))
        frame.origin = tr_exact_point(conversion->dialect->far_points, (tr_vec3){m->a4, m->b4, m->c4});
    uint32_t node = tr_add_framed_node(job, is_invented(from) ? "" : from->mName.data, parent, &frame);
    /* A clip sets the whole frame, so it cannot be shared between two nodes. */
    tr_model_node *added = &job->model->nodes.items[node];
    if (added->parent != parent && is_animated(conversion->scene, from)) {
        job->model->nodes.items[added->parent].pose = TR_REST_POSE;
        added->pose = tr_nearest_pose(&frame);
    }
    return node;
}

static bool attach_meshes(tr_conversion *conversion, tr_converted_node *node)
{
    TR_ARRAY(uint32_t) geometries = {0};
    bool sound = true;
    for (unsigned i = 0; i < node->from->mNumMeshes && sound; i++) {
        unsigned index = node->from->mMeshes[i];
        if (index >= conversion->scene->mNumMeshes)
            continue;
        tr_converted_mesh *mesh = &conversion->meshes[index];
        sound = mesh->converted || tr_convert_mesh(conversion, conversion->scene->mMeshes[index], mesh);
        for (int topology = 0; topology < 3 && sound; topology++)
            if (mesh->geometries[topology] != TR_NONE)
                TR_PUSH(geometries, mesh->geometries[topology]);
    }
    node->mesh_nodes = (uint32_t)geometries.count;
    bool holds_it_itself = geometries.count == 1 && !tr_has_local_origin(conversion->job, geometries.items[0]);
    node->first_mesh_node = node->node + !holds_it_itself;
    if (holds_it_itself)
        conversion->job->model->nodes.items[node->node].geometry = geometries.items[0];
    else
        TR_EACH (geometry, geometries)
            tr_add_mesh_node(conversion->job, node->node, *geometry);
    free(geometries.items);
    return sound;
}

typedef struct {
    const struct aiNode *from;
    uint32_t parent;
} pending_node;

static bool convert_nodes(tr_conversion *conversion)
{
    TR_ARRAY(pending_node) pending = {0};
    TR_PUSH(pending, (pending_node){conversion->scene->mRootNode, TR_NONE});
    bool sound = true;
    while (pending.count && sound && conversion->job->model->nodes.count <= TR_MAX_MODEL_NODES) {
        pending_node next = pending.items[--pending.count];
        if (!next.from)
            continue;
        tr_converted_node node = {.from = next.from, .node = place_node(conversion, next.from, next.parent)};
        sound = attach_meshes(conversion, &node);
        TR_PUSH(conversion->nodes, node);
        for (unsigned i = next.from->mNumChildren; i-- > 0;)
            TR_PUSH(pending, (pending_node){next.from->mChildren[i], node.node});
    }
    free(pending.items);
    TR_EACH (node, conversion->nodes)
        tr_table_add(&conversion->nodes_by_name, &node->link, hash_name(node->from->mName.data));
    return sound;
}

/* A bone that the tree lacks holds its vertices where the mesh's own node has them. */
static void bind_joints(tr_conversion *conversion, const struct aiMesh *mesh, uint32_t geometry)
{
    const tr_model *model = conversion->job->model;
    TR_EACH (joint, model->geometries.items[geometry]->joints) {
        joint->node = tr_node_named(conversion, mesh->mBones[joint->node]->mName.data);
        if (joint->node != TR_NONE)
            continue;
        joint->inverse_bind = TR_IDENTITY;
        joint->node = 0;
        while (joint->node + 1 < model->nodes.count && model->nodes.items[joint->node].geometry != geometry)
            joint->node++;
    }
}

bool tr_convert_scene(tr_conversion *conversion)
{
    tr_expect_textures(conversion);
    if (!convert_nodes(conversion))
        return false;
    for (unsigned i = 0; i < conversion->scene->mNumMeshes; i++)
        for (int topology = 0; topology < 3 && conversion->meshes[i].converted; topology++)
            if (conversion->meshes[i].geometries[topology] != TR_NONE)
                bind_joints(conversion, conversion->scene->mMeshes[i], conversion->meshes[i].geometries[topology]);
    tr_convert_clips(conversion);
    return true;
}
