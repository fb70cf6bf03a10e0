/* Assimp's materials. */
#include "import/assimp/assimp.h"

#include "asset/color.h"
#include "import/side_file.h"
#include "import/texture.h"

#include <assimp/material.h>
#include <string.h>
#include <strings.h>

/* Beyond a material's own maps, these formats have some that are folded into those. */
enum { OPACITY_MAP = TR_MAP_COUNT, BUMP_MAP, METALNESS_MAP, ROUGHNESS_MAP, SLOT_COUNT };

static const enum aiTextureType SLOTS[SLOT_COUNT][2] = {
    [TR_BASE_MAP] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR},
    [TR_NORMAL_MAP] = {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA},
    [TR_EMISSIVE_MAP] = {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR},
    [TR_OCCLUSION_MAP] = {aiTextureType_AMBIENT_OCCLUSION},
    [OPACITY_MAP] = {aiTextureType_OPACITY},
    [BUMP_MAP] = {aiTextureType_HEIGHT},
    [METALNESS_MAP] = {aiTextureType_METALNESS},
    [ROUGHNESS_MAP] = {aiTextureType_DIFFUSE_ROUGHNESS},
};

double tr_material_number(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                          double otherwise)
{
    const struct aiMaterialProperty *property;
    if (aiGetMaterialProperty(material, key, type, index, &property) != aiReturn_SUCCESS)
        return otherwise;
    /* Flags and enumerations are stored as raw bytes. */
    if (property->mType == aiPTI_Buffer)
        return tr_little_endian(property->mData, property->mDataLength < 4 ? (int)property->mDataLength : 4);
    float number;
    bool found = aiGetMaterialFloatArray(material, key, type, index, &number, &(unsigned){1}) == aiReturn_SUCCESS;
    return found && tr_is_sane(number) ? number : otherwise;
}

static float share_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                      double otherwise)
{
    return (float)tr_clamp(tr_material_number(material, key, type, index, otherwise), 0, 1);
}

static tr_color color_of(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                         double otherwise)
{
    struct aiColor4D c;
    if (aiGetMaterialColor(material, key, type, index, &c) != aiReturn_SUCCESS)
        return (tr_color){otherwise, otherwise, otherwise, 1};
    return (tr_color){tr_clamp(c.r, 0, 1), tr_clamp(c.g, 0, 1), tr_clamp(c.b, 0, 1), tr_clamp(c.a, 0, 1)};
}

static void set_linear(float into[3], tr_color srgb, double strength)
{
    float linear[4];
    tr_color_to_linear((tr_color){srgb.r * strength, srgb.g * strength, srgb.b * strength, 1}, linear);
    memcpy(into, linear, sizeof(float[3]));
}

/* The type under which the material names a picture for the slot, or aiTextureType_NONE. */
static enum aiTextureType find_slot(const struct aiMaterial *material, int slot, struct aiString *path)
{
    for (int i = 0; i < 2 && SLOTS[slot][i]; i++)
        if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(SLOTS[slot][i], 0), path) == aiReturn_SUCCESS &&
            *tr_bare_name(path->data) && strcmp(path->data, ".") != 0)
            return SLOTS[slot][i];
    return aiTextureType_NONE;
}

static const struct aiTexture *find_embedded(const tr_conversion *conversion, const char *path)
{
    const struct aiScene *scene = conversion->scene;
    if (*path == '*') {
        unsigned long index = strtoul(path + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    const struct aiTexture *namesake = NULL;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const char *name = scene->mTextures[i]->mFilename.data;
        if (strcmp(name, path) == 0)
            return scene->mTextures[i];
        if (strcasecmp(tr_bare_name(name), tr_bare_name(path)) == 0)
            namesake = scene->mTextures[i];
    }
    return namesake;
}

/* The picture's name as the file has it. Sends the search to its MTL file's folder, if it has one. */
static const char *begin_search(tr_conversion *conversion, const char *path)
{
    const tr_mtl_map *map = tr_mtl_map_for(conversion->dialect->maps, path);
    tr_side_files_also_search(conversion->job, map ? map->library : "");
    return map ? map->written : path;
}

static tr_image *load_slot(tr_conversion *conversion, const struct aiMaterial *material, int slot)
{
    struct aiString path;
    if (!find_slot(material, slot, &path))
        return NULL;
    const struct aiTexture *embedded = find_embedded(conversion, path.data);
    if (!embedded || !embedded->pcData)
        return tr_texture_from_file(conversion->job, begin_search(conversion, path.data));
    /* The formats that we read embed whole files, never bare pixels, and then the width is the size. */
    return tr_texture_embedded(conversion->job, embedded->mFilename.length ? embedded->mFilename.data : path.data,
                               (tr_bytes){(const char *)embedded->pcData, embedded->mWidth});
}

void tr_expect_textures(tr_conversion *conversion)
{
    const struct aiScene *scene = conversion->scene;
    bool *used = tr_alloc(scene->mNumMaterials, sizeof *used);
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (scene->mMeshes[i] && scene->mMeshes[i]->mMaterialIndex < scene->mNumMaterials)
            used[scene->mMeshes[i]->mMaterialIndex] = true;
    tr_guesses guesses = {0};
    struct aiString path;
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        for (int slot = 0; slot < SLOT_COUNT && used[i]; slot++)
            if (find_slot(scene->mMaterials[i], slot, &path) && !find_embedded(conversion, path.data))
                tr_guesses_add(conversion->job, &guesses, begin_search(conversion, path.data));
    tr_guesses_fetch_ahead(conversion->job, &guesses);
    free(used);
}

/* Exporters put normal maps where heights belong. One is mostly blue, where heights are grey. */
static bool is_normal_map(const tr_image *image)
{
    size_t blue = 0, tried = 0;
    for (size_t i = 0; i < tr_image_size(image); i += 4 * (size_t)61, tried++)
        blue += image->pixels[i + 2] > 160 && image->pixels[i + 2] > image->pixels[i] + 20;
    return blue * 2 > tried;
}

static void describe_phong(tr_conversion *conversion, const struct aiMaterial *material,
                           tr_model_material *model_material)
{
    tr_model_material_values *values = &model_material->values;
    tr_image **maps = model_material->maps,
             *bump = maps[TR_NORMAL_MAP] ? NULL : load_slot(conversion, material, BUMP_MAP);
    if (bump && is_normal_map(bump))
        maps[TR_NORMAL_MAP] = bump;
    tr_color diffuse = color_of(material, AI_MATKEY_COLOR_DIFFUSE, 0.8);
    bool lost_texture = find_slot(material, TR_BASE_MAP, &(struct aiString){0});
    if (!maps[TR_BASE_MAP])
        set_linear(values->base,
                   lost_texture && diffuse.r + diffuse.g + diffuse.b < 0.1 ? (tr_color){0.8, 0.8, 0.8} : diffuse, 1);
    if (maps[TR_EMISSIVE_MAP])
        tr_to_floats(TR_ONES, values->emissive);
    else if (!maps[TR_BASE_MAP]) /* a flat glow would wash the texture out */
        set_linear(values->emissive, color_of(material, AI_MATKEY_COLOR_EMISSIVE, 0), 1);
    double shininess = tr_material_number(material, AI_MATKEY_SHININESS, 0);
    if (shininess > 1) {
        values->shininess = (float)tr_min(shininess, 1000);
        set_linear(values->specular, color_of(material, AI_MATKEY_COLOR_SPECULAR, 0),
                   share_of(material, AI_MATKEY_SHININESS_STRENGTH, 1));
    }
    /* Exporters disagree on which end is opaque, and nobody ships an invisible model. */
    float opacity = share_of(material, AI_MATKEY_OPACITY, 1);
    values->base[3] = opacity > 0 ? opacity : 1;
    maps[TR_BASE_MAP] =
        tr_texture_masked(conversion->job, maps[TR_BASE_MAP], load_slot(conversion, material, OPACITY_MAP));
    if (values->base[3] < 0.999F)
        values->alpha_mode = TR_BLEND;
    else if (maps[TR_BASE_MAP])
        values->alpha_mode = tr_texture_alpha_mode(conversion->job, maps[TR_BASE_MAP]);
}

/* Assimp gives most materials a roughness of its own making, so that alone does not show that the file means one. */
static void describe_metal(tr_conversion *conversion, const struct aiMaterial *material, tr_model_material *result)
{
    const tr_image *metalness = load_slot(conversion, material, METALNESS_MAP),
                   *roughness = load_slot(conversion, material, ROUGHNESS_MAP);
    if (!metalness && !roughness && tr_material_number(material, AI_MATKEY_METALLIC_FACTOR, -1) < 0)
        return;
    result->values.flags |= TR_MATERIAL_METALLIC;
    result->values.metalness = metalness ? 1 : share_of(material, AI_MATKEY_METALLIC_FACTOR, 0);
    result->values.roughness = roughness ? 1 : share_of(material, AI_MATKEY_ROUGHNESS_FACTOR, 0.5);
    result->maps[TR_METAL_MAP] = tr_texture_metal(conversion->job, metalness, roughness);
}

static void set_uv_map(const struct aiUVTransform *transform, double map[2][3])
{
    double su = transform->mScaling.x, sv = transform->mScaling.y;
    double du = transform->mTranslation.x, dv = transform->mTranslation.y;
    double c = cos((double)transform->mRotation), s = sin((double)transform->mRotation);
    /* Assimp means: scale, turn about the picture's middle, then move, all with v upwards. */
    double rows[2][3] = {{c * su, -s * sv, du + (1 - c + s) / 2}, {-s * su, -c * sv, 1 - dv - (1 - s - c) / 2}};
    memcpy(map, rows, sizeof rows);
}

static tr_wrap wrap_from(double mode)
{
    return mode == aiTextureMapMode_Mirror ? TR_MIRROR : mode == aiTextureMapMode_Wrap ? TR_REPEAT : TR_CLAMP;
}

/* A vertex has one pair of coordinates, so the first map decides for all. */
static void describe_mapping(tr_conversion *conversion, const struct aiMaterial *material,
                             tr_converted_material *result)
{
    enum aiTextureType type = aiTextureType_NONE;
    struct aiString path = {0};
    for (int slot = 0; slot < SLOT_COUNT && !type; slot++)
        type = find_slot(material, slot, &path);
    tr_model_material_values *values = &result->model_material.values;
    values->wrap_u = wrap_from(tr_material_number(material, AI_MATKEY_MAPPINGMODE_U(type, 0), aiTextureMapMode_Wrap));
    values->wrap_v = wrap_from(tr_material_number(material, AI_MATKEY_MAPPINGMODE_V(type, 0), aiTextureMapMode_Wrap));
    result->uv_set = (unsigned)tr_clamp(tr_material_number(material, AI_MATKEY_UVWSRC(type, 0), 0), 0, 255);
    const struct aiMaterialProperty *property;
    struct aiUVTransform transform;
    if (aiGetMaterialProperty(material, AI_MATKEY_UVTRANSFORM(type, 0), &property) == aiReturn_SUCCESS &&
        property->mDataLength == sizeof transform) {
        memcpy(&transform, property->mData, sizeof transform);
        set_uv_map(&transform, result->uv_map);
    }
    const tr_mtl_map *map = tr_mtl_map_for(conversion->dialect->maps, path.data);
    if (map) {
        double rows[2][3] = {{map->scale[0], 0, map->offset[0]}, {0, -map->scale[1], 1 - map->offset[1]}};
        memcpy(result->uv_map, rows, sizeof rows);
    }
    result->plain &= !type && !(values->flags & TR_MATERIAL_METALLIC);
}

tr_converted_material tr_convert_material(tr_conversion *conversion, unsigned index)
{
    const tr_dialect *dialect = conversion->dialect;
    tr_converted_material result = {{TR_PLAIN_MODEL_MATERIAL}, true, true, 0, {{1, 0, 0}, {0, -1, 1}}};
    if (index >= conversion->scene->mNumMaterials)
        return result;
    const struct aiMaterial *material = conversion->scene->mMaterials[index];
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    result.plain = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
    if (dialect->is_default_material)
        result.plain = dialect->is_default_material(conversion->scene, index);
    for (int map = 0; map < TR_MAP_COUNT; map++)
        result.model_material.maps[map] = load_slot(conversion, material, map);
    describe_phong(conversion, material, &result.model_material);
    describe_metal(conversion, material, &result.model_material);
    describe_mapping(conversion, material, &result);
    return result;
}
