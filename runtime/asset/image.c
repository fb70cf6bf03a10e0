/* Images' lifetimes, their light, and the choice of their alpha mode. */
#include "asset/image.h"

#include <math.h>
#include <string.h>

tr_image *tr_image_create(uint32_t width, uint32_t height)
{
    TR_REQUIRE(width >= 1 && width <= TR_MAX_IMAGE_SIDE && height >= 1 && height <= TR_MAX_IMAGE_SIDE);
    tr_image *image = TR_NEW(tr_image);
    *image = (tr_image){width, height, tr_alloc((size_t)width * height, 4), .references = 1};
    return image;
}

/* Two to the power of the exponent less 136, made from a float's bits. What is too faint for that is black. */
static float rgbe_scale(uint8_t exponent)
{
    uint32_t bits = exponent > 9 ? (exponent - 9U) << 23 : 0;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

static uint8_t encode_srgb(float linear)
{
    float encoded = linear < 0.0031308F ? 12.92F * linear : 1.055F * powf(fminf(linear, 1), 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(255 * encoded);
}

tr_image *tr_image_from_rgbe(uint32_t width, uint32_t height, const void *rgbe)
{
    tr_image *image = tr_image_create(width, height);
    image->rgbe = tr_copy(rgbe, tr_image_size(image));
    uint8_t(*encoded)[256] = tr_alloc(256, sizeof *encoded); /* by exponent and mantissa, filled as they are met */
    bool is_filled[256] = {0};
    for (size_t at = 0; at < tr_image_size(image); at += 4) {
        uint8_t exponent = image->rgbe[at + 3];
        for (int mantissa = 0; !is_filled[exponent] && mantissa < 256; mantissa++)
            encoded[exponent][mantissa] = encode_srgb((float)mantissa * rgbe_scale(exponent));
        is_filled[exponent] = true;
        for (size_t i = 0; i < 3; i++)
            image->pixels[at + i] = encoded[exponent][image->rgbe[at + i]];
        image->pixels[at + 3] = 255;
    }
    free(encoded);
    return image;
}

void tr_image_linear_row(const tr_image *image, uint32_t row, float *rgb)
{
    float decoded[256];
    for (int i = 0; i < 256; i++) {
        float encoded = (float)i / 255;
        decoded[i] = image->rgbe           ? (float)i
                     : encoded <= 0.04045F ? encoded / 12.92F
                                           : powf((encoded + 0.055F) / 1.055F, 2.4F);
    }
    const uint8_t *pixel = (image->rgbe ? image->rgbe : image->pixels) + (size_t)row * image->width * 4;
    for (uint32_t x = 0; x < image->width; x++, pixel += 4) {
        float scale = image->rgbe ? rgbe_scale(pixel[3]) : 1;
        for (int i = 0; i < 3; i++)
            *rgb++ = decoded[pixel[i]] * scale;
    }
}

tr_image *tr_image_retain(tr_image *image)
{
    if (image)
        image->references++;
    return image;
}

void tr_image_release(tr_image *image)
{
    if (!image || --image->references)
        return;
    free(image->pixels);
    free(image->rgbe);
    free(image->name);
    free(image);
}

tr_alpha_mode tr_image_alpha_mode(const tr_image *image)
{
    size_t clear = 0, partial = 0;
    for (size_t i = 3; i < tr_image_size(image); i += 4) {
        clear += image->pixels[i] < 16;
        partial += image->pixels[i] >= 16 && image->pixels[i] < 240;
    }
    /* A cut-out's soft edge is a small part of it, and needs no sorting. */
    if (partial * 8 > tr_image_size(image) / 4 - clear)
        return TR_BLEND;
    return clear || partial ? TR_CUT_OUT : TR_OPAQUE;
}
