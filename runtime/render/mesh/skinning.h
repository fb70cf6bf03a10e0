/* Skinned and morphed meshes. A GPU is sent the joints, and skins in the vertex shader. Software OpenGL would do that
 * again in each pass, so there the vertices are worked out on the CPU once for a drawing, as morphed ones always are.
 */
#pragma once

#include "base/sparse.h"
#include "render/gpu/gl.h"
#include "scene/components/rig.h"

/* Zeroed is ready. */
typedef struct {
    TR_ARRAY(GLuint) buffers;
    size_t used; /* in this drawing */
    uint64_t drawing;
    tr_sparse by_slot;
    TR_ARRAY(tr_morph_vertex) vertices;
    TR_ARRAY(tr_tangent) tangents;
} tr_skinning;

void tr_skinning_begin_drawing(tr_skinning *skinning);

/* As in mesh.vert.glsl. They fit in the least uniform block that WebGL allows. */
enum { TR_MOST_GPU_JOINTS = 256 };

static inline bool tr_can_skin_on_gpu(const tr_geometry *geometry)
{
    return geometry->joints.count && geometry->joints.count <= TR_MOST_GPU_JOINTS && !geometry->morphs.count;
}

/* Binds the drawable's joints as a uniform block; or else points the bound vertex array's positions, normals and
 * tangents at its own. */
void tr_skinning_bind(tr_skinning *skinning, const tr_world *world, tr_node drawable, bool on_gpu);
void tr_skinning_free(tr_skinning *skinning);
