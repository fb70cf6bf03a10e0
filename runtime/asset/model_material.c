/* Questions about a model's material, and its lifetime. */
#include "asset/model_material.h"

tr_mapping tr_mapping_of(const tr_model_material *material, tr_map map)
{
    tr_mapping mapping = TR_PLAIN_MAPPING;
    if (!material)
        return mapping;
    if (material->mappings[map].given)
        return material->mappings[map];
    mapping.wrap_u = material->values.wrap_u;
    mapping.wrap_v = material->values.wrap_v;
    mapping.pixelated = (material->values.flags & TR_MATERIAL_PIXELATED) != 0;
    return mapping;
}

bool tr_map_is_srgb(const tr_model_material_values *values, tr_map map)
{
    return map == TR_BASE_MAP || map == TR_EMISSIVE_MAP || map == TR_SHEEN_COLOR_MAP || map == TR_SPECULAR_COLOR_MAP ||
           (map == TR_METAL_MAP && (values->flags & TR_MATERIAL_GLOSSY));
}

void tr_model_material_free(tr_model_material *material)
{
    for (int map = 0; material && map < TR_MAP_COUNT; map++)
        tr_image_release(material->maps[map]);
    free(material);
}
