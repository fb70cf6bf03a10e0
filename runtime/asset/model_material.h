/* A material as a file describes it, which is glTF's model. An object's own material tints it. */
#pragma once

#include "asset/image.h"

typedef enum {
    TR_BASE_MAP,                  /* sRGB, with alpha */
    TR_NORMAL_MAP,                /* tangent space; green points to the top of the picture */
    TR_EMISSIVE_MAP,              /* sRGB */
    TR_METAL_MAP,                 /* roughness in green and metalness in blue; but see TR_MATERIAL_GLOSSY */
    TR_OCCLUSION_MAP,             /* red */
    TR_TRANSMISSION_MAP,          /* red */
    TR_THICKNESS_MAP,             /* green */
    TR_CLEARCOAT_MAP,             /* red */
    TR_CLEARCOAT_ROUGHNESS_MAP,   /* green */
    TR_CLEARCOAT_NORMAL_MAP,      /* as TR_NORMAL_MAP */
    TR_SHEEN_COLOR_MAP,           /* sRGB */
    TR_SHEEN_ROUGHNESS_MAP,       /* alpha */
    TR_SPECULAR_MAP,              /* alpha */
    TR_SPECULAR_COLOR_MAP,        /* sRGB */
    TR_IRIDESCENCE_MAP,           /* red */
    TR_IRIDESCENCE_THICKNESS_MAP, /* green: from the least thickness to the greatest */
    TR_ANISOTROPY_MAP,            /* a direction in tangent space in red and green, and strength in blue */
    TR_MAP_COUNT
} tr_map;

typedef enum { TR_REPEAT, TR_CLAMP, TR_MIRROR } tr_wrap;

enum {
    TR_MATERIAL_METALLIC = 1 << 0, /* lit by `metalness` and `roughness`, and not `specular` and `shininess` */
    TR_MATERIAL_UNLIT = 1 << 1,
    TR_MATERIAL_PIXELATED = 1 << 2, /* its maps are not smoothed when magnified */
    /* Specular-glossiness, set along with METALLIC: `base` is the diffuse colour, `specular` the reflectance head-on,
     * and `roughness` 1 less the glossiness. TR_METAL_MAP then has specular in sRGB and glossiness in alpha. */
    TR_MATERIAL_GLOSSY = 1 << 3,
};

/* Colours are linear, and each map multiplies its numbers. Plain 32-bit fields, stored as they are. */
typedef struct {
    float base[4], emissive[3], specular[3]; /* `emissive` includes its strength, so it may pass 1 */
    float shininess;                         /* an exponent, up to 1000 */
    float metalness, roughness;
    float cutoff;
    uint32_t alpha_mode, wrap_u, wrap_v, flags; /* the wrapping of maps that have no mapping of their own */

    float normal_scale, occlusion_strength;
    float ior, dispersion;
    float transmission;
    float thickness; /* in the geometry's frame; 0 is a thin wall */
    float attenuation_color[3];
    float attenuation_distance; /* in metres; 0 is no attenuation */
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float specular_strength, specular_color[3];                   /* of a dielectric's reflection */
    float iridescence, iridescence_ior, iridescence_thickness[2]; /* least and greatest, in nanometres */
    float anisotropy, anisotropy_rotation;                        /* radians, anticlockwise from the tangent */
} tr_model_material_values;

#define TR_PLAIN_MODEL_MATERIAL                                 \
    ((tr_model_material_values){.base = {1, 1, 1, 1},           \
                                .shininess = 32,                \
                                .roughness = 1,                 \
                                .cutoff = 0.5F,                 \
                                .normal_scale = 1,              \
                                .occlusion_strength = 1,        \
                                .ior = 1.5F,                    \
                                .attenuation_color = {1, 1, 1}, \
                                .clearcoat_normal_scale = 1,    \
                                .specular_strength = 1,         \
                                .specular_color = {1, 1, 1},    \
                                .iridescence_ior = 1.3F,        \
                                .iridescence_thickness = {100, 400}})

/* How a map lies on a surface, and its sampler. Plain 32-bit fields, stored as they are. */
typedef struct {
    uint32_t given;  /* 0, and the rest is ignored: see tr_mapping_of */
    uint32_t uv_set; /* 0, or 1 for the geometry's `second_uvs` if it has any */
    uint32_t wrap_u, wrap_v, pixelated;
    float transform[2][3]; /* the rows that take (u, v, 1) to the place in the picture */
} tr_mapping;

#define TR_PLAIN_MAPPING ((tr_mapping){.given = 1, .transform = {{1, 0, 0}, {0, 1, 0}}})

typedef struct {
    tr_model_material_values values;
    tr_image *maps[TR_MAP_COUNT]; /* references of its own, or NULL */
    tr_mapping mappings[TR_MAP_COUNT];
} tr_model_material;

/* The map's own mapping, or else the first UV set as it is, with the material's sampler. Accepts NULL. */
tr_mapping tr_mapping_of(const tr_model_material *material, tr_map map);

bool tr_map_is_srgb(const tr_model_material_values *values, tr_map map);

/* Releases its maps too. Accepts NULL. */
void tr_model_material_free(tr_model_material *material);
