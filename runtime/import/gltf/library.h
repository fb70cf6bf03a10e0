/* tinygltf and Draco, which are C++, as C sees them. The structures have glTF's own names. Nothing in them has been
 * checked: any index may be out of range, and is -1 where the file gives none. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TR_GLTF_LIST(type) \
    struct {               \
        const type *items; \
        size_t count;      \
    }

typedef TR_GLTF_LIST(int) tr_gltf_indices;
typedef TR_GLTF_LIST(double) tr_gltf_vector;

typedef enum {
    TR_GLTF_BYTE = 5120,
    TR_GLTF_UNSIGNED_BYTE,
    TR_GLTF_SHORT,
    TR_GLTF_UNSIGNED_SHORT,
    TR_GLTF_INT,
    TR_GLTF_UNSIGNED_INT,
    TR_GLTF_FLOAT
} tr_gltf_component;

/* In each of these, `extensions` is the text of a JSON object, or empty. */

typedef struct {
    int buffer;
    size_t offset, length;
    const char *extensions;
} tr_gltf_view;

typedef struct {
    int view, component, width;
    size_t offset, count;
    bool normalized;
    struct {
        int count, index_view, index_offset, index_component, value_view, value_offset;
    } sparse;
} tr_gltf_accessor;

typedef struct {
    const char *name;
    int accessor;
} tr_gltf_attribute;
typedef TR_GLTF_LIST(tr_gltf_attribute) tr_gltf_attributes;

typedef struct {
    int mode, indices, material;
    tr_gltf_attributes attributes;
    TR_GLTF_LIST(tr_gltf_attributes) targets;
    const char *extensions;
} tr_gltf_primitive;

typedef struct {
    const char *name;
    TR_GLTF_LIST(tr_gltf_primitive) primitives;
    tr_gltf_vector weights;
} tr_gltf_mesh;

typedef struct {
    const char *name;
    int mesh, skin, camera;
    tr_gltf_indices children;
    tr_gltf_vector matrix, translation, rotation, scale, weights;
    const char *extensions;
} tr_gltf_node;

typedef struct {
    tr_gltf_indices joints;
    int inverse_bind_matrices;
} tr_gltf_skin;

typedef struct {
    int texture, uv_set;
    const char *extensions;
} tr_gltf_texture_info;

typedef struct {
    tr_gltf_vector base, emissive;
    double metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    const char *alpha_mode;
    bool double_sided;
    tr_gltf_texture_info base_texture, metal_texture, normal_texture, occlusion_texture, emissive_texture;
    const char *extensions;
} tr_gltf_material;

typedef struct {
    int source, sampler;
    const char *extensions;
} tr_gltf_texture;

typedef struct {
    int mag_filter, wrap_s, wrap_t;
} tr_gltf_sampler;

typedef struct {
    int sampler, node;
    const char *path;
} tr_gltf_channel;

typedef struct {
    int input, output;
    const char *interpolation;
} tr_gltf_animation_sampler;

typedef struct {
    const char *name;
    TR_GLTF_LIST(tr_gltf_channel) channels;
    TR_GLTF_LIST(tr_gltf_animation_sampler) samplers;
} tr_gltf_animation;

typedef struct {
    TR_GLTF_LIST(tr_gltf_view) views;
    TR_GLTF_LIST(tr_gltf_accessor) accessors;
    TR_GLTF_LIST(tr_gltf_mesh) meshes;
    TR_GLTF_LIST(tr_gltf_node) nodes;
    TR_GLTF_LIST(tr_gltf_skin) skins;
    TR_GLTF_LIST(tr_gltf_material) materials;
    TR_GLTF_LIST(tr_gltf_texture) textures;
    TR_GLTF_LIST(tr_gltf_sampler) samplers;
    TR_GLTF_LIST(tr_gltf_animation) animations;
    TR_GLTF_LIST(tr_gltf_indices) scenes;
    int scene;
    const char *error; /* NULL, or why the lists are empty */
} tr_gltf_document;

/* Never NULL. The JSON must have no buffers or images, which the library would try to open. A primitive gives its
 * "indices" as "extras", because the library refuses indices with no buffer view, such as Draco's and sparse ones. */
tr_gltf_document *tr_gltf_parse(const char *json, size_t size);
void tr_gltf_document_free(tr_gltf_document *document);

/* `bytes` needs room for as many as there are letters. Returns how many it got. */
size_t tr_gltf_decode_base64(const char *text, char *bytes);

/* Numbers in memory, in elements of `width` each. */
typedef struct {
    const char *data;
    size_t count, stride;
    int component, width;
    bool normalized;
} tr_gltf_elements;

typedef struct {
    uint32_t id;
    tr_gltf_elements elements; /* one for each vertex */
} tr_draco_attribute;

typedef struct {
    TR_GLTF_LIST(tr_draco_attribute) attributes;
    tr_gltf_elements indices; /* of triangles; none for a point cloud */
    const char *error;        /* NULL, or why it is empty */
} tr_draco_mesh;

/* Never NULL. */
tr_draco_mesh *tr_draco_decode(const char *bytes, size_t size);
void tr_draco_mesh_free(tr_draco_mesh *mesh);

#ifdef __cplusplus
}
#endif
