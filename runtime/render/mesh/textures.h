/* OpenGL's copies of images. */
#pragma once

#include "asset/model_material.h"
#include "base/table.h"
#include "render/gpu/gl.h"
#include "render/mesh/mipmaps.h"

typedef struct {
    tr_image_use use;
    tr_wrap wrap_u, wrap_v;
    bool pixelated;
    GLuint id;
} tr_texture_copy;

typedef struct tr_gpu_texture {
    tr_link link;
    tr_image *image;                  /* a reference of its own */
    TR_ARRAY(tr_texture_copy) copies; /* one for each way in which maps use it */
    GLuint picture;                   /* multiplied by alpha, for overlays */
} tr_gpu_texture;

/* Zeroed is empty. */
typedef struct {
    tr_table table;
    TR_ARRAY(tr_gpu_texture *) all;
    uint64_t freed; /* how many images, so far */
} tr_texture_cache;

/* To the unit that is `slot` after TR_FIRST_MAP_UNIT, with the mapping's sampler. */
void tr_bind_image(tr_texture_cache *cache, int slot, tr_image *image, tr_image_use use, const tr_mapping *mapping);

/* The image as an overlay takes it. */
GLuint tr_picture_texture(tr_texture_cache *cache, tr_image *image);

/* Frees the copies of images that nothing else holds any more; with `all`, every one. */
void tr_sweep_textures(tr_texture_cache *cache, bool all);
