/* Skinned and morphed vertices, worked out on the CPU once for a drawing and used by all its passes. */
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
} tr_skinning;

void tr_skinning_begin_drawing(tr_skinning *skinning);

/* Points the bound vertex array's positions and normals at the drawable's own. */
void tr_skinning_bind(tr_skinning *skinning, const tr_world *world, tr_node drawable);
void tr_skinning_free(tr_skinning *skinning);
