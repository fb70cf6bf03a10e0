/* Rewriting an FBX file for Assimp. Newer exporters leave the normals out of a blend shape, and Assimp then drops the
 * shape, so zeros are put in for them. Far points are replaced by placeholders (origin.h). */
#pragma once

#include "import/origin.h"

void tr_rewrite_fbx_text(tr_buffer *text, tr_points *far_points);

/* False if the file is best left as it is. The caller frees `rewritten` either way. */
bool tr_rewrite_fbx_binary(tr_bytes file, tr_buffer *rewritten, tr_points *far_points);
