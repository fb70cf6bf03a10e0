/* Assimp's meshes, with their skins and morphs. */
#include "import/assimp/assimp.h"

#include "asset/color.h"
#include "import/shape.h"
#include "import/texture.h"

#include <string.h>

static tr_vec3 vector_from(struct aiVector3D v)
{
    return (tr_vec3){v.x, v.y, v.z};
}

typedef struct {
    const struct aiMesh *mesh;
    const tr_points *far_points;
} positions;

static tr_vec3 position_at(const void *context, size_t index)
{
    const positions *all = context;
    return tr_exact_point(all->far_points, vector_from(all->mesh->mVertices[index]));
}

static void add_colors(tr_geometry *geometry, const struct aiColor4D *colors)
{
    bool all_clear = true;
    double brightest = 0;
    for (size_t i = 0; i < geometry->vertices.count; i++) {
        all_clear &= !(colors[i].a > 0);
        brightest = tr_max(tr_largest((tr_vec3){colors[i].r, colors[i].g, colors[i].b}), brightest);
    }
    double full = brightest > 2 ? 255 : 1; /* scanners write bytes where shares belong */
    for (size_t i = 0; i < geometry->vertices.count; i++) {
        tr_color color = {colors[i].r / full, colors[i].g / full, colors[i].b / full, all_clear ? 1 : colors[i].a};
        tr_color_to_bytes(color, geometry->vertices.items[i].color);
    }
}

static void add_vertices(tr_geometry *geometry, const struct aiMesh *mesh, const tr_converted_material *material,
                         const tr_dialect *dialect, tr_vec3 origin)
{
    bool has_set = material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[material->uv_set];
    const struct aiVector3D *uvs = mesh->mTextureCoords[has_set ? material->uv_set : 0];
    const struct aiVector3D *normals = dialect->ignores_normals ? NULL : mesh->mNormals;
    TR_RESERVE(geometry->vertices, mesh->mNumVertices);
    geometry->vertices.count = mesh->mNumVertices;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        tr_vertex *vertex = &geometry->vertices.items[i];
        *vertex = (tr_vertex){.color = {255, 255, 255, 255}};
        tr_to_floats(tr_sub(position_at(&(positions){mesh, dialect->far_points}, i), origin), vertex->position);
        if (normals)
            memcpy(vertex->normal, &normals[i], sizeof vertex->normal);
        for (int k = 0; k < 2 && uvs; k++)
            vertex->uv[k] = tr_sane_or_zero(material->uv_map[k][0] * uvs[i].x + material->uv_map[k][1] * uvs[i].y +
                                            material->uv_map[k][2]);
    }
    if (mesh->mColors[0])
        add_colors(geometry, mesh->mColors[0]);
}

static void add_faces(tr_geometry *geometry, const struct aiMesh *mesh)
{
    for (uint32_t i = 0; !mesh->mNumFaces && i < mesh->mNumVertices; i++)
        TR_PUSH(geometry->indices, i);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (tr_topology_of_face(face->mNumIndices) == geometry->topology)
            tr_add_face(geometry, face->mIndices, face->mNumIndices);
    }
}

static void add_skin(tr_geometry *geometry, const struct aiMesh *mesh)
{
    tr_begin_influences(geometry);
    for (uint32_t i = 0; i < mesh->mNumBones && geometry->joints.count <= UINT16_MAX; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        bool moves_some = false;
        for (unsigned k = 0; k < bone->mNumWeights && bone->mWeights; k++) {
            struct aiVertexWeight weight = bone->mWeights[k];
            if (weight.mVertexId >= mesh->mNumVertices || !(weight.mWeight > 0))
                continue;
            tr_add_influence(&geometry->influences.items[weight.mVertexId], geometry->joints.count, weight.mWeight);
            moves_some = true;
        }
        if (moves_some)
            TR_PUSH(geometry->joints, (tr_joint){i, tr_affine_from_assimp(&bone->mOffsetMatrix)});
    }
    tr_finish_influences(geometry);
}

static void set_shift(float shift[3], struct aiVector3D to, struct aiVector3D from)
{
    tr_vec3 change = tr_sub(vector_from(to), vector_from(from));
    shift[0] = tr_sane_or_zero(change.x);
    shift[1] = tr_sane_or_zero(change.y);
    shift[2] = tr_sane_or_zero(change.z);
}

static void add_morph(tr_geometry *geometry, const struct aiMesh *mesh, const struct aiAnimMesh *target, float weight)
{
    size_t count = mesh->mNumVertices;
    tr_morph morph = {weight, {tr_alloc(count, sizeof(tr_morph_vertex)), count, count}};
    for (size_t i = 0; i < count && target->mNumVertices == count; i++) {
        if (target->mVertices)
            set_shift(morph.shifts.items[i].position, target->mVertices[i], mesh->mVertices[i]);
        if (target->mNormals && mesh->mNormals)
            set_shift(morph.shifts.items[i].normal, target->mNormals[i], mesh->mNormals[i]);
    }
    TR_PUSH(geometry->morphs, morph);
}

static uint32_t convert_topology(tr_conversion *conversion, const struct aiMesh *mesh, tr_topology topology)
{
    tr_converted_material material = tr_convert_material(conversion, mesh->mMaterialIndex);
    tr_geometry *geometry = tr_geometry_create();
    geometry->topology = topology;
    geometry->two_sided = material.two_sided;
    geometry->material = material.plain ? NULL : tr_model_material_copy(&material.model_material);
    /* Bones and clips find a mesh by the node that the file puts it on. */
    bool deforms = mesh->mNumBones || mesh->mNumAnimMeshes;
    tr_vec3 origin = deforms ? TR_ZERO
                             : tr_choose_origin(mesh->mNumVertices, position_at,
                                                &(positions){mesh, conversion->dialect->far_points});
    add_vertices(geometry, mesh, &material, conversion->dialect, origin);
    add_faces(geometry, mesh);
    if (mesh->mNumBones)
        add_skin(geometry, mesh);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes && i < TR_MAX_MORPHS; i++)
        add_morph(geometry, mesh, mesh->mAnimMeshes[i],
                  conversion->dialect->morphs_start_off ? 0 : tr_sane_or_zero(mesh->mAnimMeshes[i]->mWeight));
    return tr_add_shape(conversion->job, geometry, origin, TR_USUAL_SMOOTHING);
}

bool tr_convert_mesh(tr_conversion *conversion, const struct aiMesh *mesh, tr_converted_mesh *result)
{
    *result = (tr_converted_mesh){{TR_NONE, TR_NONE, TR_NONE}, true};
    if (!mesh || !mesh->mVertices || !mesh->mNumVertices)
        return true;
    bool present[3] = {[TR_POINTS] = !mesh->mNumFaces};
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        present[tr_topology_of_face(mesh->mFaces[i].mNumIndices)] = true;
        for (unsigned k = 0; k < mesh->mFaces[i].mNumIndices; k++)
            if (mesh->mFaces[i].mIndices[k] >= mesh->mNumVertices)
                return tr_import_job_fail(conversion->job, "it is corrupt: a face uses a vertex that is not there");
    }
    for (tr_topology topology = TR_TRIANGLES; topology <= TR_POINTS; topology++)
        if (present[topology])
            result->geometries[topology] = convert_topology(conversion, mesh, topology);
    return true;
}
