/* A model's pictures, each fetched and decoded once. They are borrowed from the job, and NULL after a warning. */
#pragma once

#include "import/job.h"

tr_image *tr_texture_from_file(tr_import_job *job, const char *written);
tr_image *tr_texture_if_present(tr_import_job *job, const char *written); /* no warning if it is not found */
tr_image *tr_texture_embedded(tr_import_job *job, const char *name, tr_bytes file);

/* `base`, or white if that is NULL, with the alpha of `mask`; or its brightness, if it is opaque. */
tr_image *tr_texture_masked(tr_import_job *job, tr_image *base, const tr_image *mask);

/* One picture as TR_METAL_MAP wants it, from two grey ones. A NULL one counts as white, and both give NULL. */
tr_image *tr_texture_metal(tr_import_job *job, const tr_image *metalness, const tr_image *roughness);

/* As tr_image_alpha_mode, but it looks at each picture only once. */
tr_alpha_mode tr_texture_alpha_mode(tr_import_job *job, const tr_image *image);

/* A copy on the heap, with references of its own, for a geometry to own. */
tr_model_material *tr_model_material_copy(const tr_model_material *model_material);

/* A plain material with that picture, for a geometry to own; or NULL if there is none. */
tr_model_material *tr_textured_material(tr_import_job *job, tr_image *image);

/* Lists in the model those that its materials use, and drops the rest. */
void tr_textures_finish(tr_import_job *job);
