/* Pictures, shared by reference count. Filled in once, and then never changed. */
#pragma once

#include "base/memory.h"

enum { TR_MAX_IMAGE_SIDE = 16384 };

typedef enum {
    TR_OPAQUE,  /* alpha is ignored */
    TR_CUT_OUT, /* each pixel is there or not */
    TR_BLEND,
} tr_alpha_mode;

typedef struct tr_image {
    uint32_t width, height;
    uint8_t *pixels; /* RGBA with straight alpha, from the top row down */
    char *name;      /* owned: where a script got it from, or NULL */
    uint32_t references;
    /* Set with `name`: */
    tr_alpha_mode alpha_mode;
    uint32_t serial; /* order of loading, which makes the drawing order repeatable */
    /* Owned, or NULL. A high dynamic range picture's linear light, as Radiance's RGBE; `pixels` is that clipped. */
    uint8_t *rgbe;
} tr_image;

/* All zeros, with one reference. Each side must be from 1 to the limit. */
tr_image *tr_image_create(uint32_t width, uint32_t height);

/* A high dynamic range picture, from a copy of four bytes for each pixel. Any bytes are valid. */
tr_image *tr_image_from_rgbe(uint32_t width, uint32_t height, const void *rgbe);

/* Fills `rgb` with that row in linear light, three numbers for each pixel. Alpha is ignored. */
void tr_image_linear_row(const tr_image *image, uint32_t row, float *rgb);

/* Retaining and releasing accept NULL. */
tr_image *tr_image_retain(tr_image *image);
void tr_image_release(tr_image *image);

static inline size_t tr_image_size(const tr_image *image)
{
    return (size_t)image->width * image->height * 4;
}

/* The mode that suits its pixels. It looks at them all. */
tr_alpha_mode tr_image_alpha_mode(const tr_image *image);
