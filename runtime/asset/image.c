/* Images' lifetimes, and the choice of their alpha mode. */
#include "asset/image.h"

tr_image *tr_image_create(uint32_t width, uint32_t height)
{
    TR_REQUIRE(width >= 1 && width <= TR_MAX_IMAGE_SIDE && height >= 1 && height <= TR_MAX_IMAGE_SIDE);
    tr_image *image = TR_NEW(tr_image);
    *image = (tr_image){width, height, tr_alloc((size_t)width * height, 4), .references = 1};
    return image;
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
