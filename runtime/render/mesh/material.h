/* Combines an object's material with its textures and its model's material. */
#pragma once

#include "render/gpu/gl.h"
#include "render/mesh/draw_list.h"

/* Matches the block in lighting.glsl. */
typedef struct {
    float base[4];
    float emissive[4]; /* and the cut-off */
    float metal[4];    /* metalness, roughness, whether those apply, and whether alpha blends */
    float tile[4];
} tr_material_maps_uniforms;

typedef struct tr_gpu_texture {
    tr_link link;
    tr_image *image; /* a reference of its own */
    GLuint ids[2];   /* as data, and as sRGB */
    GLuint picture;  /* multiplied by alpha, for overlays */
} tr_gpu_texture;

/* Zeroed is empty. */
typedef struct {
    tr_table table;
    TR_ARRAY(tr_gpu_texture *) all;
    uint64_t freed; /* how many copies, so far */
} tr_texture_cache;

/* The item's three colours, as the shaders take them. */
void tr_item_colors(const tr_item *item, float colors[3][4]);

/* Binds the maps that the item needs, fills `uniforms`, and returns the shader features that they call for. */
unsigned tr_prepare_material_maps(tr_texture_cache *cache, const tr_item *item, bool depth_only,
                                  tr_material_maps_uniforms *uniforms);

void tr_bind_map(tr_texture_cache *cache, tr_map map, tr_image *image, const tr_model_material_values *values);

/* The image as an overlay takes it. */
GLuint tr_picture_texture(tr_texture_cache *cache, tr_image *image);

/* Frees the copies of images that nothing else holds any more; with `all`, every one. */
void tr_sweep_textures(tr_texture_cache *cache, bool all);
