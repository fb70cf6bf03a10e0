/* Decoding PNG, JPEG, TGA, GIF and BMP. */
#pragma once

#include "import/job.h"

/* NULL on failure. */
tr_image *tr_decode_picture(tr_bytes file, tr_error *err);

bool tr_is_picture(tr_bytes file);

/* TGA has no signature, so this only finds its header plausible. */
bool tr_may_be_tga(tr_bytes file);
