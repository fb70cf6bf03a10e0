/* The GPU's copies of geometry. */
#pragma once

#include "asset/geometry.h"
#include "base/table.h"
#include "render/gpu/gl.h"
#include "render/mesh/triangle_culling.h"

typedef struct {
    tr_link link;
    tr_geometry *geometry; /* a reference of its own */
    GLuint vertex_array, vertices, indices, tangents, second_uvs, influences;
    tr_triangle_block *blocks; /* for merging; made when first asked for */
} tr_gpu_geometry;

/* Zeroed is empty. */
typedef struct {
    tr_table table;
    TR_ARRAY(tr_gpu_geometry *) all;
} tr_gpu_cache;

/* Uploads it if need be, and leaves its vertex array bound. */
void tr_gpu_bind(tr_gpu_cache *cache, tr_geometry *geometry);

/* Points the bound vertex array at the geometry's own positions, normals and tangents, and at its joints and weights.
 */
void tr_gpu_bind_influences(tr_gpu_cache *cache, tr_geometry *geometry);

const tr_triangle_block *tr_gpu_blocks(tr_gpu_cache *cache, tr_geometry *geometry);

/* Frees the copies of geometry that nothing else holds any more. */
void tr_gpu_sweep(tr_gpu_cache *cache);
void tr_gpu_cache_free(tr_gpu_cache *cache);

/* Points an attribute at the bound array buffer. Integer types are read as 0 to 1. */
void tr_gpu_attribute(GLuint location, GLint size, GLenum type, size_t stride, size_t offset);
