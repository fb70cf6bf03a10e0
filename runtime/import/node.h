/* Adding nodes to the model. Each returns the new node's index. */
#pragma once

#include "import/job.h"

uint32_t tr_add_node(tr_job *job, const char *name, uint32_t parent, uint32_t geometry, tr_pose pose);

/* With no geometry. If the frame is sheared, a nameless node goes above the new one, and the two make it exactly. */
uint32_t tr_add_framed_node(tr_job *job, const char *name, uint32_t parent, const tr_affine *frame);

/* The frame without its shear. */
tr_pose tr_nearest_pose(const tr_affine *frame);
