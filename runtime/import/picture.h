/* Decoding PNG, JPEG, TGA, GIF and BMP. */
#pragma once

#include "import/job.h"

/* NULL on failure. */
tr_image *tr_decode_picture(tr_bytes file, tr_error *err);
