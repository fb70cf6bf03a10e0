/* A mesh is geometry at a size. Equal primitives share a mesh, and those that differ only in size share geometry,
 * so that a thousand spheres of any radius are still one draw. */
#pragma once

#include "asset/primitive.h"
#include "base/table.h"

/* Zeroed is empty. It must outlive its meshes. */
typedef struct {
    tr_table primitives, unit_shapes, by_geometry;
    size_t mesh_count;
    uint32_t last_serial;
} tr_mesh_library;

typedef struct tr_mesh {
    tr_link link;
    tr_geometry *geometry;
    tr_vec3 stretch;
    tr_box bounds; /* after the stretch */

    tr_primitive primitive; /* what it was made from, if it has a unit shape or is one */
    struct tr_mesh *unit_shape;
    tr_mesh_library *library;
    uint32_t references;
    bool is_unit_shape;
} tr_mesh;

/* The caller releases the mesh. tr_mesh_from_geometry takes over the caller's reference to `geometry`. */
tr_mesh *tr_mesh_from_primitive(tr_mesh_library *library, const tr_primitive *primitive);
tr_mesh *tr_mesh_from_geometry(tr_mesh_library *library, tr_geometry *geometry);

/* Retaining and releasing accept NULL. */
tr_mesh *tr_mesh_retain(tr_mesh *mesh);
void tr_mesh_release(tr_mesh *mesh);

void tr_mesh_library_free(tr_mesh_library *library);
