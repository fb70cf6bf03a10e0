/* Decoding PNG, JPEG, WebP, AVIF, TGA, GIF, BMP and Radiance HDR. */
#pragma once

#include "import/job.h"

/* A model's texture, or NULL on failure. EXIF orientation is ignored: glTF allows none, and modelling programs lay
 * texture coordinates over the pixels as they are stored. */
tr_image *tr_decode_picture(tr_bytes file, tr_error *err);
