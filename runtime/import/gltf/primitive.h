/* One of a mesh's primitives, while it becomes a geometry. */
#pragma once

#include "import/gltf/reader.h"

typedef struct {
    tr_gltf_reader *reader;
    const tr_gltf_primitive *primitive;
    tr_json draco_extension;
    tr_draco_mesh *draco; /* or NULL */
    tr_gltf_range range;  /* of the vertices that its faces use; primitives often share one long accessor */
    tr_geometry *geometry;
} tr_gltf_shape;

/* The accessor, or -1. */
int tr_gltf_attribute_named(const tr_gltf_attributes *attributes, const char *name);

/* False, with a warning that names it, if the accessor is too short for the geometry. */
bool tr_gltf_covers_vertices(const tr_gltf_shape *shape, int index, const char *name);

/* One element for each of the geometry's vertices; none if there is no such attribute. */
tr_gltf_values tr_gltf_read_attribute(const tr_gltf_shape *shape, const char *name, int width);

void tr_gltf_add_skin(const tr_gltf_shape *shape, const tr_gltf_skin *skin);
void tr_gltf_add_morphs(const tr_gltf_shape *shape, tr_gltf_vector weights);
