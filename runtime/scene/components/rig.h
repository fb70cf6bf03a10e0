/* Objects that came from a model. The model is one group; its nodes, bones included, are ordinary parts, and a rig
 * remembers which is which for its clips and skins. */
#pragma once

#include "asset/deform.h"
#include "asset/model.h"
#include "scene/world.h"

/* A new top-level object, which takes a reference to the model. With `part`, it shows only the node of that name or
 * path, whose origin becomes its own. TR_WORLD on failure. */
tr_node tr_node_from_model(tr_world *world, tr_model *model, const char *part, tr_error *err);

/* What a file holds beside its shapes, and is left out unless it is asked for. */
enum { TR_WITH_LIGHTS = 1 << 0, TR_WITH_CAMERAS = 1 << 1 };

/* As tr_node_from_model, with those. */
tr_node tr_node_from_model_with(tr_world *world, tr_model *model, const char *part, unsigned with, tr_error *err);

/* Borrowed. NULL unless this is the object that a whole model became, or a clone of it. */
const tr_model *tr_node_model(const tr_world *world, tr_node node);

/* What one of the model's nodes became, or TR_WORLD if that is gone. */
tr_node tr_model_part(const tr_world *world, tr_node root, uint32_t index);

/* Whether a clip has taken that channel from rest. The note outlasts the clip, and clones get it with the pose. */
bool tr_model_part_is_posed(const tr_world *world, tr_node root, uint32_t index, tr_channel channel);
void tr_model_part_set_posed(tr_world *world, tr_node root, uint32_t index, tr_channel channel, bool posed);

/* For a drawable whose geometry deforms. Borrowed until the next call. */
const tr_deformation *tr_drawable_deformation(const tr_world *world, tr_node drawable);

/* Borrowed: one for each morph of the object's own geometry. */
const double *tr_node_morph_weights(const tr_world *world, tr_node node, size_t *count);

/* Morphs past `count` get 0, and weights past the last morph are dropped. */
void tr_node_set_morph_weights(tr_world *world, tr_node node, const double *weights, size_t count);

/* For scene/replica_access.c, which puts rigs together a part at a time. */
typedef struct tr_rig tr_rig;

/* NULL if it did not come from a model. `index` is of its node there, or TR_NONE for the model's root object. */
tr_rig *tr_node_rig(const tr_world *world, tr_node node, uint32_t *index);

tr_rig *tr_rig_retain(tr_rig *rig);
void tr_rig_release(tr_rig *rig);
tr_model *tr_rig_model(const tr_rig *rig);
bool tr_rig_has_part(const tr_world *world, const tr_rig *rig, uint32_t index);

/* Joins in any order, in place of a part that is gone. */
void tr_rig_insert(tr_world *world, tr_rig *rig, tr_node node, uint32_t index);

/* Where a skin that was cloned without all its bones keeps its joints: NULL, or one for each, which the rig frees. */
tr_affine **tr_skin_held_joints(const tr_world *world, tr_node skin);
