/* glTF's materials, with their extensions. */
#include "import/gltf/reader.h"

#define HUGE_VALUE 1e9
#define FIELD(name) offsetof(tr_model_material_values, name)

/* A factor with no map, or a map with no factor, leaves the other's key NULL. */
typedef struct {
    const char *extension, *factor;
    size_t field;
    int width;
    double least, most;
    const char *texture;
    tr_map map;
} property;

static const char GLOSSY[] = "KHR_materials_pbrSpecularGlossiness";

/* Factors that the file leaves out keep the values of TR_PLAIN_MODEL_MATERIAL, which are glTF's defaults. */
static const property PROPERTIES[] = {
    {GLOSSY, "diffuseFactor", FIELD(base), 4, 0, 1, "diffuseTexture", TR_BASE_MAP},
    {GLOSSY, "specularFactor", FIELD(specular), 3, 0, 1, "specularGlossinessTexture", TR_METAL_MAP},
    {"KHR_materials_ior", "ior", FIELD(ior), 1, 0, HUGE_VALUE},
    {"KHR_materials_dispersion", "dispersion", FIELD(dispersion), 1, 0, HUGE_VALUE},
    {"KHR_materials_transmission", "transmissionFactor", FIELD(transmission), 1, 0, 1, "transmissionTexture",
     TR_TRANSMISSION_MAP},
    {"KHR_materials_volume", "thicknessFactor", FIELD(thickness), 1, 0, HUGE_VALUE, "thicknessTexture",
     TR_THICKNESS_MAP},
    {"KHR_materials_volume", "attenuationColor", FIELD(attenuation_color), 3, 0, 1},
    {"KHR_materials_volume", "attenuationDistance", FIELD(attenuation_distance), 1, 0, HUGE_VALUE},
    {"KHR_materials_clearcoat", "clearcoatFactor", FIELD(clearcoat), 1, 0, 1, "clearcoatTexture", TR_CLEARCOAT_MAP},
    {"KHR_materials_clearcoat", "clearcoatRoughnessFactor", FIELD(clearcoat_roughness), 1, 0, 1,
     "clearcoatRoughnessTexture", TR_CLEARCOAT_ROUGHNESS_MAP},
    {"KHR_materials_clearcoat", .texture = "clearcoatNormalTexture", TR_CLEARCOAT_NORMAL_MAP},
    {"KHR_materials_sheen", "sheenColorFactor", FIELD(sheen_color), 3, 0, 1, "sheenColorTexture", TR_SHEEN_COLOR_MAP},
    {"KHR_materials_sheen", "sheenRoughnessFactor", FIELD(sheen_roughness), 1, 0, 1, "sheenRoughnessTexture",
     TR_SHEEN_ROUGHNESS_MAP},
    {"KHR_materials_specular", "specularFactor", FIELD(specular_strength), 1, 0, 1, "specularTexture", TR_SPECULAR_MAP},
    {"KHR_materials_specular", "specularColorFactor", FIELD(specular_color), 3, 0, HUGE_VALUE, "specularColorTexture",
     TR_SPECULAR_COLOR_MAP},
    {"KHR_materials_iridescence", "iridescenceFactor", FIELD(iridescence), 1, 0, 1, "iridescenceTexture",
     TR_IRIDESCENCE_MAP},
    {"KHR_materials_iridescence", "iridescenceIor", FIELD(iridescence_ior), 1, 1, HUGE_VALUE},
    {"KHR_materials_iridescence", "iridescenceThicknessMinimum", FIELD(iridescence_thickness[0]), 1, 0, HUGE_VALUE},
    {"KHR_materials_iridescence", "iridescenceThicknessMaximum", FIELD(iridescence_thickness[1]), 1, 0, HUGE_VALUE,
     "iridescenceThicknessTexture", TR_IRIDESCENCE_THICKNESS_MAP},
    {"KHR_materials_anisotropy", "anisotropyStrength", FIELD(anisotropy), 1, 0, 1, "anisotropyTexture",
     TR_ANISOTROPY_MAP},
    {"KHR_materials_anisotropy", "anisotropyRotation", FIELD(anisotropy_rotation), 1, -HUGE_VALUE, HUGE_VALUE},
    {"KHR_materials_emissive_strength"},
    {"KHR_materials_unlit"},
};

bool tr_gltf_is_material_extension(const char *name)
{
    for (size_t i = 0; i < TR_COUNT(PROPERTIES); i++)
        if (strcmp(PROPERTIES[i].extension, name) == 0)
            return true;
    return false;
}

static float share(double number)
{
    return (float)tr_clamp(number, 0, 1);
}

static void set_core_map(tr_gltf_reader *reader, tr_model_material *material, tr_map map, tr_gltf_texture_info info)
{
    tr_json transform = tr_gltf_extension(info.extensions, "KHR_texture_transform");
    tr_gltf_set_map(reader, material, map, info.texture, info.uv_set, &transform);
    tr_json_free(&transform);
}

static void set_metal(tr_gltf_reader *reader, const tr_gltf_material *from, tr_model_material *material)
{
    for (size_t i = 0; i < 4 && i < from->base.count; i++)
        material->values.base[i] = share(from->base.items[i]);
    material->values.metalness = share(from->metallic);
    material->values.roughness = share(from->roughness);
    set_core_map(reader, material, TR_BASE_MAP, from->base_texture);
    set_core_map(reader, material, TR_METAL_MAP, from->metal_texture);
}

static void set_glossy(const tr_json *glossy, tr_model_material_values *values)
{
    values->flags |= TR_MATERIAL_GLOSSY;
    values->metalness = 0;
    values->roughness = 1 - share(tr_gltf_number(glossy, "glossinessFactor", 1));
    tr_to_floats(TR_ONES, values->specular);
}

static void set_core(tr_gltf_reader *reader, const tr_gltf_material *from, double emissive_strength,
                     tr_model_material *material)
{
    tr_model_material_values *values = &material->values;
    for (size_t i = 0; i < 3 && i < from->emissive.count; i++)
        values->emissive[i] = (float)tr_clamp(from->emissive.items[i] * emissive_strength, 0, HUGE_VALUE);
    values->normal_scale = tr_sane_or_zero(from->normal_scale);
    values->occlusion_strength = share(from->occlusion_strength);
    values->cutoff = (float)tr_clamp(from->alpha_cutoff, 0, 2);
    values->alpha_mode = !strcmp(from->alpha_mode, "BLEND")  ? TR_BLEND
                         : !strcmp(from->alpha_mode, "MASK") ? TR_CUT_OUT
                                                             : TR_OPAQUE;
    set_core_map(reader, material, TR_NORMAL_MAP, from->normal_texture);
    set_core_map(reader, material, TR_OCCLUSION_MAP, from->occlusion_texture);
    set_core_map(reader, material, TR_EMISSIVE_MAP, from->emissive_texture);
}

static void set_property(tr_gltf_reader *reader, const property *row, const tr_json *extension,
                         tr_model_material *material)
{
    float *field = (float *)((char *)&material->values + row->field);
    for (size_t i = 0; i < (size_t)row->width; i++) {
        double number = tr_gltf_number_at(extension, row->factor, i, tr_gltf_number(extension, row->factor, field[i]));
        field[i] = (float)tr_clamp(number, row->least, row->most);
    }
    const tr_json *info = row->texture ? tr_json_member(extension, row->texture, TR_JSON_OBJECT) : NULL;
    if (!info)
        return;
    tr_gltf_set_map(
        reader, material, row->map, tr_gltf_integer(info, "index", -1), tr_gltf_integer(info, "texCoord", 0),
        tr_gltf_member(tr_gltf_member(info, "extensions", TR_JSON_OBJECT), "KHR_texture_transform", TR_JSON_OBJECT));
    if (row->map == TR_CLEARCOAT_NORMAL_MAP)
        material->values.clearcoat_normal_scale = tr_sane_or_zero(tr_gltf_number(info, "scale", 1));
}

static void warn_of_many_maps(tr_import_job *job, const tr_model_material *material)
{
    enum { MOST_DRAWN_MAPS = 10 };
    int count = 0;
    for (int map = 0; map < TR_MAP_COUNT; map++)
        count += material->maps[map] != NULL;
    if (count > MOST_DRAWN_MAPS)
        tr_import_job_warn(
            job, tr_format("a material has more than %d maps, and only that many are drawn", MOST_DRAWN_MAPS));
}

static void convert(tr_gltf_reader *reader, const tr_gltf_material *from, tr_model_material *material)
{
    tr_json extensions;
    tr_json_parse(from->extensions, strlen(from->extensions), &extensions);
    const tr_json *glossy = tr_json_member(&extensions, GLOSSY, TR_JSON_OBJECT);
    const tr_json *emission = tr_gltf_member(&extensions, "KHR_materials_emissive_strength", TR_JSON_OBJECT);
    if (glossy)
        set_glossy(glossy, &material->values);
    else
        set_metal(reader, from, material);
    set_core(reader, from, tr_gltf_number(emission, "emissiveStrength", 1), material);
    for (size_t i = 0; i < TR_COUNT(PROPERTIES); i++)
        set_property(reader, &PROPERTIES[i], tr_gltf_member(&extensions, PROPERTIES[i].extension, TR_JSON_OBJECT),
                     material);
    if (tr_json_has(&extensions, "KHR_materials_unlit"))
        material->values.flags |= TR_MATERIAL_UNLIT;
    /* An index of refraction of 0 stands for infinity. */
    material->values.ior = material->values.ior == 0 ? 1000 : (float)tr_max(material->values.ior, 1);
    warn_of_many_maps(reader->job, material);
    tr_json_free(&extensions);
}

const tr_model_material *tr_gltf_material_at(tr_gltf_reader *reader, int index)
{
    const tr_gltf_material *from =
        index < 0 ? NULL : TR_GLTF_ITEM(reader, "material", reader->document->materials, index);
    tr_model_material **material = &reader->materials[from ? (size_t)index : reader->document->materials.count];
    if (*material)
        return *material;
    *material = TR_NEW(tr_model_material);
    (*material)->values = TR_PLAIN_MODEL_MATERIAL;
    (*material)->values.flags = TR_MATERIAL_METALLIC;
    (*material)->values.metalness = 1;
    if (from)
        convert(reader, from, *material);
    return *material;
}

bool tr_gltf_is_double_sided(const tr_gltf_reader *reader, int material)
{
    return material >= 0 && (size_t)material < reader->document->materials.count &&
           reader->document->materials.items[material].double_sided;
}
