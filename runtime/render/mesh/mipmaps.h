/* Uploads a picture with mipmaps that suit what its alpha means. */
#pragma once

#include "asset/image.h"

/* Pictures that are used in different ways need textures of their own. */
typedef struct {
    bool srgb;
    tr_alpha_mode alpha_mode; /* TR_OPAQUE filters each channel by itself, as data and premultiplied colours need */
    float cutoff;             /* for TR_CUT_OUT: the alpha below which a texel is not drawn */
} tr_image_use;

/* Into the bound GL_TEXTURE_2D, halved until the driver can take it. It also sets the minification filter. */
void tr_upload_image(const tr_image *image, tr_image_use use);
