/* Turns an object's material and its model's into the mesh shader's attributes, uniforms, maps and switches. */
#include "render/mesh/material.h"

#include <string.h>

/* The usual -specular in linear light. It stands for a dielectric's usual reflectance, and no colour for more than
 * this many times that, which is a diamond's. */
static const float USUAL_SPECULAR = 0.0732F, MOST_REFLECTIVE = 4;

static const uint32_t OVERRIDES_OF_MAPS = 1U << TR_METAL | 1U << TR_ROUGHNESS | 1U << TR_GLASS;

static void make_white(float color[4])
{
    color[0] = color[1] = color[2] = 1;
}

/* The perceptual roughness at which GGX is as wide as Blinn's lobe of that exponent. */
static float roughness_for(float shininess)
{
    return sqrtf(sqrtf(2 / (shininess + 2)));
}

static float shininess_for(float roughness)
{
    float alpha = (float)tr_clamp(roughness * roughness, 0.045, 1);
    return 2 / (alpha * alpha) - 2;
}

/* Turns the specular colour into a multiple of the material's reflectance, and fills the last row. */
static void make_physical(const tr_item *item, float colors[TR_PHYSICAL_ROWS][4])
{
    const tr_material_values *given = &item->material->values;
    const tr_model_material_values *own = item->geometry->material ? &item->geometry->material->values : NULL;
    bool metallic = own && (own->flags & TR_MATERIAL_METALLIC);
    float *specular = colors[TR_SPECULAR], *finish = colors[TR_FINISH_ROW];
    float glass = (float)tr_item_glass(item), roughness = roughness_for(specular[3]);
    /* Exporters write a bright specular colour for anything, which would make mirrors of cloth and skin. */
    float most = tr_material_gives(given, TR_SPECULAR) ? MOST_REFLECTIVE : 1;
    for (int i = 0; i < 3; i++)
        specular[i] = fminf(specular[i] / USUAL_SPECULAR, most);
    if ((metallic || glass > 0) && !tr_material_gives(given, TR_SPECULAR))
        make_white(specular);
    if (tr_material_gives(given, TR_ROUGHNESS))
        roughness = (float)given->roughness;
    else if (!tr_material_gives(given, TR_SHININESS))
        roughness = (metallic ? own->roughness : roughness) * (float)(1 - given->glass);
    /* What a script turns to glass is no longer metal. */
    finish[0] = metallic && !tr_material_gives(given, TR_METAL) ? own->metalness * (float)(1 - given->glass)
                                                                : (float)given->metal;
    finish[0] = (float)tr_clamp(finish[0], 0, 1);
    finish[1] = (float)tr_clamp(roughness, 0, 1);
    finish[2] = glass;
    finish[3] = (float)given->glow;
}

void tr_item_colors(const tr_item *item, float colors[TR_PHYSICAL_ROWS][4])
{
    const tr_material_values *given = &item->material->values;
    const tr_model_material *model_material = item->geometry->material;
    memcpy(colors, item->material->linear, sizeof item->material->linear);
    /* What has colours of its own is tinted only by one that the script gave, and so is glass. */
    if ((model_material || item->texture || item->geometry->colored || given->glass > 0) &&
        !tr_material_gives(given, TR_DIFFUSE)) {
        make_white(colors[TR_DIFFUSE]);
        if (!tr_material_gives(given, TR_AMBIENT))
            make_white(colors[TR_AMBIENT]);
    }
    if (tr_item_is_unlit(item))
        colors[TR_AMBIENT][3] = 1;
    if (model_material && !(model_material->values.flags & TR_MATERIAL_METALLIC)) {
        if (!tr_material_gives(given, TR_SPECULAR))
            make_white(colors[TR_SPECULAR]);
        for (int i = 0; i < 3; i++)
            colors[TR_SPECULAR][i] *= model_material->values.specular[i];
        if (!tr_material_gives(given, TR_SHININESS))
            colors[TR_SPECULAR][3] = (float)tr_clamp(model_material->values.shininess, 0, 1000);
    }
    if (item->physical)
        make_physical(item, colors);
    else if (model_material && (model_material->values.flags & TR_MATERIAL_METALLIC) &&
             !tr_material_gives(given, TR_SHININESS))
        colors[TR_SPECULAR][3] = shininess_for(model_material->values.roughness);
}

bool tr_share_material(const tr_item *a, const tr_item *b)
{
    const tr_material_values *x = &a->material->values, *y = &b->material->values;
    return a->texture == b->texture && a->alpha_mode == b->alpha_mode && a->glass == b->glass &&
           a->catches_shadow == b->catches_shadow && x->tile[0] == y->tile[0] && x->tile[1] == y->tile[1] &&
           (!a->geometry->material || !((x->given ^ y->given) & (OVERRIDES_OF_MAPS | 1U << TR_SHININESS)));
}

/* Which parts of the model the item needs. The layers are left out of simple materials. */
static uint64_t lobes_of(const tr_item *item, const tr_model_material_values *values, bool simple)
{
    if (!item->physical)
        return 0;
    uint64_t features = TR_PHYSICAL | (values->flags & TR_MATERIAL_GLOSSY ? TR_GLOSSY : 0);
    if (item->transmissive)
        features |= TR_REFRACTS | (values->dispersion > 0 ? TR_DISPERSION : 0) |
                    (values->transmission == 0 ? TR_SOLID_GLASS : 0);
    else if (item->glass)
        features |= TR_BLENDED_GLASS;
    if (simple)
        return features | TR_SIMPLE;
    bool has_sheen = values->sheen_color[0] + values->sheen_color[1] + values->sheen_color[2] > 0;
    return features | (values->clearcoat > 0 ? TR_CLEARCOAT : 0) | (has_sheen ? TR_SHEEN : 0) |
           (values->iridescence > 0 ? TR_IRIDESCENCE : 0) | (values->anisotropy != 0 ? TR_ANISOTROPY : 0);
}

static void describe_volume(const tr_item *item, const tr_model_material_values *values, tr_material_uniforms *uniforms)
{
    uniforms->thickness = values->thickness;
    uniforms->dispersion = values->dispersion;
    for (int i = 0; i < 3 && values->attenuation_distance > 0; i++)
        uniforms->absorption[i] = -logf(fmaxf(values->attenuation_color[i], 1e-6F)) / values->attenuation_distance;
    /* What only the script makes glass is solid. */
    if (values->transmission == 0)
        tr_to_floats(tr_scale(tr_box_half(item->geometry->bounds), 2), uniforms->extent);
}

static void describe(const tr_item *item, const tr_model_material_values *values, tr_material_uniforms *uniforms)
{
    const tr_material_values *given = &item->material->values;
    bool is_roughened = tr_material_gives(given, TR_ROUGHNESS) || tr_material_gives(given, TR_SHININESS);
    /* glTF's index of 0 stands for an infinite one. */
    float ior = values->ior < 1 ? 1000 : values->ior, step = (ior - 1) / (ior + 1);
    *uniforms = (tr_material_uniforms){
        .cutoff = item->alpha_mode == TR_BLEND ? 0.5F : values->cutoff,
        .maps_apply = {(float)!tr_material_gives(given, TR_METAL), (float)!is_roughened,
                       (float)!tr_material_gives(given, TR_GLASS)},
        .blends = (float)(item->alpha_mode == TR_BLEND),
        .specular_strength = values->specular_strength,
        .sheen_roughness = values->sheen_roughness,
        .normal_scale = values->normal_scale,
        .occlusion_strength = values->occlusion_strength,
        .clearcoat_normal_scale = values->clearcoat_normal_scale,
        .ior = ior,
        .iridescence = values->iridescence,
        .iridescence_ior = values->iridescence_ior,
        .iridescence_thickness = {values->iridescence_thickness[0], values->iridescence_thickness[1]},
        .clearcoat = values->clearcoat,
        .clearcoat_roughness = values->clearcoat_roughness,
        .anisotropy = {values->anisotropy * cosf(values->anisotropy_rotation),
                       values->anisotropy * sinf(values->anisotropy_rotation)}};
    memcpy(uniforms->base, values->base, sizeof values->base);
    memcpy(uniforms->emissive, values->emissive, sizeof values->emissive);
    memcpy(uniforms->sheen_color, values->sheen_color, sizeof values->sheen_color);
    for (int i = 0; i < 3; i++)
        uniforms->specular_color[i] =
            values->flags & TR_MATERIAL_GLOSSY ? values->specular[i] : step * step * values->specular_color[i];
    if (item->glass)
        describe_volume(item, values, uniforms);
}

/* Velvet may get all its colour from its sheen, so where that is not drawn, the base takes about what it reflects. */
static void add_sheen_to_base(tr_material_uniforms *uniforms)
{
    static const float SHEEN_ALBEDO = 0.2F;
    for (int i = 0; i < 3; i++)
        uniforms->base[i] += SHEEN_ALBEDO * uniforms->sheen_color[i] * (1 - uniforms->base[i]);
}

static bool is_read(tr_map map, uint64_t features, bool simple)
{
    static const uint64_t readers[TR_MAP_COUNT] = {[TR_METAL_MAP] = TR_PHYSICAL,
                                                   [TR_TRANSMISSION_MAP] = TR_REFRACTS | TR_BLENDED_GLASS,
                                                   [TR_THICKNESS_MAP] = TR_REFRACTS,
                                                   [TR_CLEARCOAT_MAP] = TR_CLEARCOAT,
                                                   [TR_CLEARCOAT_ROUGHNESS_MAP] = TR_CLEARCOAT,
                                                   [TR_CLEARCOAT_NORMAL_MAP] = TR_CLEARCOAT,
                                                   [TR_SHEEN_COLOR_MAP] = TR_SHEEN,
                                                   [TR_SHEEN_ROUGHNESS_MAP] = TR_SHEEN,
                                                   [TR_SPECULAR_MAP] = TR_PHYSICAL,
                                                   [TR_SPECULAR_COLOR_MAP] = TR_PHYSICAL,
                                                   [TR_IRIDESCENCE_MAP] = TR_IRIDESCENCE,
                                                   [TR_IRIDESCENCE_THICKNESS_MAP] = TR_IRIDESCENCE,
                                                   [TR_ANISOTROPY_MAP] = TR_ANISOTROPY};
    if (features & TR_DEPTH_ONLY)
        return map == TR_BASE_MAP;
    if (simple && (map == TR_OCCLUSION_MAP || map == TR_SPECULAR_MAP || map == TR_SPECULAR_COLOR_MAP))
        return false;
    return !readers[map] || (features & readers[map]);
}

/* An object's -tile repeats each map after its own transform. */
static void find_uv_rows(const tr_item *item, const tr_mapping *mapping, float rows[2][4])
{
    for (int i = 0; i < 2; i++) {
        for (int k = 0; k < 3; k++)
            rows[i][k] = mapping->transform[i][k] * (float)item->material->values.tile[i];
        rows[i][3] = mapping->uv_set && item->geometry->second_uvs.count ? 1.0F : 0.0F;
    }
}

static bool same_rows(const float *a, const float *b)
{
    for (int i = 0; i < 8; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static tr_image_use use_of(const tr_item *item, const tr_model_material_values *values, tr_map map, uint64_t features)
{
    bool is_decoded = (features & (TR_PER_PIXEL | TR_DEPTH_ONLY)) && tr_map_is_srgb(values, map);
    tr_image_use use = {is_decoded, map == TR_BASE_MAP ? item->alpha_mode : TR_OPAQUE};
    if (use.alpha_mode == TR_CUT_OUT)
        use.cutoff = values->cutoff / fmaxf(values->base[3], 1e-6F);
    return use;
}

static uint64_t bind_maps(tr_texture_cache *cache, const tr_item *item, const tr_model_material_values *values,
                          uint64_t features, bool simple, tr_material_uniforms *uniforms)
{
    const tr_model_material *model_material = item->geometry->material;
    int slot = 0;
    for (tr_map map = 0; map < TR_MAP_COUNT && slot < TR_MOST_MAPS_AT_ONCE; map++) {
        tr_image *image = map == TR_BASE_MAP ? item->texture : model_material ? model_material->maps[map] : NULL;
        if (!image || !is_read(map, features, simple))
            continue;
        tr_mapping mapping = tr_mapping_of(model_material, map);
        tr_bind_image(cache, slot, image, use_of(item, values, map, features), &mapping);
        find_uv_rows(item, &mapping, uniforms->uv_rows[slot]);
        if (!same_rows((float *)uniforms->uv_rows[slot], (float *)uniforms->uv_rows[0]))
            features |= TR_MAPS_DIFFER;
        features |= TR_MAPS | TR_MAP_SWITCH(map);
        slot++;
    }
    return features;
}

/* A shape's texture can simply multiply the light at its vertices, unless the result has to be exact or curved. */
static bool can_light_vertices(const tr_draw_list *list, const tr_item *item)
{
    const tr_material_values *given = &item->material->values;
    return !item->geometry->material && !item->physical && !item->catches_shadow &&
           !(given->unlit > 0 && tr_material_gives(given, TR_DIFFUSE)) &&
           tr_world_get_settings(list->world)->tonemap != TR_FILMIC_TONEMAP;
}

uint64_t tr_prepare_material(tr_texture_cache *cache, const tr_draw_list *list, const tr_item *item,
                             uint64_t pass_features, tr_material_uniforms *uniforms)
{
    const tr_model_material *model_material = item->geometry->material;
    bool depth_only = pass_features & TR_DEPTH_ONLY;
    if (depth_only && (!item->texture || item->alpha_mode == TR_OPAQUE))
        return 0;
    const tr_model_material_values *values = model_material ? &model_material->values : &TR_PLAIN_MODEL_MATERIAL;
    uint64_t features = depth_only             ? TR_DEPTH_ONLY | TR_CUTS_OUT
                        : item->catches_shadow ? TR_SHADOW_CATCHER
                                               : lobes_of(item, values, list->simple_materials);
    if (!model_material && !item->texture && !features)
        return 0;
    if (!depth_only && ((pass_features & TR_PER_PIXEL) || !can_light_vertices(list, item)))
        features |= TR_PER_PIXEL;
    if (!model_material && !item->texture && !item->glass)
        return features;
    describe(item, values, uniforms);
    if (list->simple_materials && model_material && !model_material->maps[TR_SHEEN_COLOR_MAP])
        add_sheen_to_base(uniforms);
    features = bind_maps(cache, item, values, features | TR_MATERIAL, list->simple_materials, uniforms);
    if (depth_only)
        return features;
    /* The grain follows the first UV set as it is. */
    if (features & TR_ANISOTROPY)
        features |= TR_MAPS_DIFFER;
    if (item->geometry->tangents.count &&
        (features & (TR_ANISOTROPY | TR_MAP_SWITCH(TR_NORMAL_MAP) | TR_MAP_SWITCH(TR_CLEARCOAT_NORMAL_MAP))))
        features |= TR_TANGENTS;
    return features | (item->alpha_mode == TR_CUT_OUT ? TR_CUTS_OUT : 0);
}
