/* What every tree is drawn with: the meshes, their texture, and the impostors that stand in for them far away. */
#pragma once

#include "render/mesh/draw_calls.h"
#include "render/outdoors/tree_shape.h"

/* The switches of TR_TREE_SHADER. */
enum { TR_IMPOSTOR = TR_FIRST_SWITCH, TR_BAKING = TR_FIRST_SWITCH << 1, TR_BAKING_NORMALS = TR_FIRST_SWITCH << 2 };
extern const tr_shader TR_TREE_SHADER;

/* One tree, as tree.vert.glsl takes it. */
typedef struct {
    float foot[3], height, rank;
    uint8_t variant, turn, tint, lean;
} tr_tree_instance;

enum { TR_TREE_FOLIAGE_MAP, TR_IMPOSTOR_COLOR_MAP, TR_IMPOSTOR_NORMAL_MAP, TR_TREE_MAPS };

/* Zeroed is not yet made. */
typedef struct {
    GLuint meshes, vertices, indices, impostors, quads, maps[TR_TREE_MAPS];
    size_t first_index[TR_TREE_VARIANTS + 1];
} tr_tree_assets;

/* Changes the bound framebuffer and the viewport. */
void tr_tree_assets_make(tr_tree_assets *assets, tr_draw_context *context);
void tr_tree_assets_free(tr_tree_assets *assets);

void tr_tree_assets_bind_maps(const tr_tree_assets *assets, bool filtered);

/* Makes the buffer if it is 0. */
void tr_upload_impostors(GLuint *buffer, const tr_tree_instance *trees, size_t count, GLenum usage);

/* With the shader in use. Each returns the number of triangles. `origin` is that of the feet, from the eye.
 * A rank limit of 0 marks the near impostors, which the others leave out. */
size_t tr_draw_tree(const tr_tree_assets *assets, const tr_tree_instance *tree, tr_vec3 origin);
size_t tr_draw_impostors(const tr_tree_assets *assets, GLuint buffer, size_t count, tr_vec3 origin, double rank_limit);
