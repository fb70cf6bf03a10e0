/* Newer FBX exporters leave the normals out of a blend shape, and Assimp then drops the shape. These put in zeros. */
#pragma once

#include "import/job.h"

void tr_mend_fbx_text(tr_buffer *text);

/* False if the file is best left as it is. The caller frees `mended` either way. */
bool tr_mend_fbx_binary(tr_bytes file, tr_buffer *mended);
