/* What every tree is drawn with: the meshes, their texture, and pictures of them to stand in far away. */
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
} tr_planting;

enum { TR_TREE_SURFACE_MAP, TR_IMPOSTOR_COLOR_MAP, TR_IMPOSTOR_NORMAL_MAP, TR_TREE_MAPS };

/* Zeroed is not yet made. */
typedef struct {
    GLuint meshes, vertices, indices, impostors, quads, maps[TR_TREE_MAPS];
    size_t first_index[TR_TREE_VARIANTS + 1];
} tr_tree_kit;

/* Changes the bound framebuffer and the viewport. */
void tr_tree_kit_make(tr_tree_kit *kit, tr_painter *painter);
void tr_tree_kit_free(tr_tree_kit *kit);

void tr_tree_kit_bind_maps(const tr_tree_kit *kit, bool filtered);

/* Makes the buffer if it is 0. */
void tr_upload_impostors(GLuint *buffer, const tr_planting *trees, size_t count, GLenum usage);

/* With the shader in use. Both return the number of triangles. `origin` is that of the feet, from the eye.
 * A rank limit of 0 marks the near impostors, which the others leave out. */
size_t tr_draw_tree(const tr_tree_kit *kit, const tr_planting *tree, tr_vec3 origin);
size_t tr_draw_impostors(const tr_tree_kit *kit, GLuint buffer, size_t count, tr_vec3 origin, double rank_limit);
