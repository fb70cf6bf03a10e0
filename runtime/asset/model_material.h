/* A material as a file describes it. An object's own material tints it. */
#pragma once

#include "asset/image.h"

typedef enum {
    TR_BASE_MAP,     /* sRGB, with alpha */
    TR_NORMAL_MAP,   /* tangent space; green points to the top of the picture */
    TR_EMISSIVE_MAP, /* sRGB */
    TR_METAL_MAP,    /* roughness in green and metalness in blue */
    TR_MAP_COUNT
} tr_map;

typedef enum { TR_REPEAT, TR_CLAMP, TR_MIRROR } tr_wrap;

enum {
    TR_MATERIAL_METALLIC = 1 << 0, /* lit by `metalness` and `roughness`, and not `specular` and `shininess` */
    TR_MATERIAL_UNLIT = 1 << 1,
    TR_MATERIAL_PIXELATED = 1 << 2, /* its maps are not smoothed when magnified */
};

/* Colours are linear, and each map multiplies its numbers. Plain 32-bit fields, stored as they are. */
typedef struct {
    float base[4], emissive[3], specular[3];
    float shininess; /* an exponent, up to 1000 */
    float metalness, roughness;
    float cutoff;
    uint32_t alpha_mode, wrap_u, wrap_v, flags;
} tr_model_material_values;

#define TR_PLAIN_MODEL_MATERIAL \
    ((tr_model_material_values){.base = {1, 1, 1, 1}, .shininess = 32, .roughness = 1, .cutoff = 0.5F})

typedef struct {
    tr_model_material_values values;
    tr_image *maps[TR_MAP_COUNT]; /* references of its own, or NULL */
} tr_model_material;
