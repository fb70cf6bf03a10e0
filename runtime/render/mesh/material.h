/* Combines an object's material with its textures and its model's material. */
#pragma once

#include "render/mesh/draw_list.h"
#include "render/mesh/mesh_shader.h"
#include "render/mesh/textures.h"

/* The rows of an item's colours: diffuse, ambient and specular, and then metal, roughness, glass and glow. */
enum { TR_CLASSIC_ROWS = 3, TR_FINISH_ROW = TR_CLASSIC_ROWS, TR_PHYSICAL_ROWS };

/* Matches the block in material.glsl. */
typedef struct {
    float base[4];
    float emissive[3], cutoff;
    float maps_apply[3], blends;
    float specular_color[3], specular_strength;
    float absorption[3], thickness;
    float extent[3], dispersion;
    float sheen_color[3], sheen_roughness;
    float normal_scale, occlusion_strength, clearcoat_normal_scale, ior;
    float iridescence, iridescence_ior, iridescence_thickness[2];
    float clearcoat, clearcoat_roughness, anisotropy[2];
    float uv_rows[TR_MOST_MAPS_AT_ONCE][2][4];
} tr_material_uniforms;

/* The item's colours, as the shader takes them. The last row is filled only if it is `physical`. */
void tr_item_colors(const tr_item *item, float colors[TR_PHYSICAL_ROWS][4]);

/* Whether tr_prepare_material would do the same for two items of one geometry. */
bool tr_share_material(const tr_item *a, const tr_item *b);

/* Binds the maps that the item needs, and returns the shader features that its material calls for. With TR_MATERIAL
 * among them, it has filled `uniforms`. */
uint64_t tr_prepare_material(tr_texture_cache *cache, const tr_draw_list *list, const tr_item *item,
                             uint64_t pass_features, tr_material_uniforms *uniforms);
