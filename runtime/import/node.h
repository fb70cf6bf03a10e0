/* Adding nodes to the model. Each returns the new node's index. */
#pragma once

#include "import/job.h"

/* A geometry with a local origin goes on a nameless node below the new one, which so keeps the file's frame. */
uint32_t tr_add_node(tr_import_job *job, const char *name, uint32_t parent, uint32_t geometry, tr_pose pose);

/* One nameless node, at the geometry's local origin. */
uint32_t tr_add_mesh_node(tr_import_job *job, uint32_t parent, uint32_t geometry);

bool tr_has_local_origin(const tr_import_job *job, uint32_t geometry);

/* With no geometry. If the frame is sheared, a nameless node goes above the new one, and the two make it exactly. */
uint32_t tr_add_framed_node(tr_import_job *job, const char *name, uint32_t parent, const tr_affine *frame);

/* The frame without its shear. */
tr_pose tr_nearest_pose(const tr_affine *frame);
