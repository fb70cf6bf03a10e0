/* Saving what was drawn. */
#pragma once

#include "render/renderer.h"

/* The renderer's last drawing, which has this size, as a PNG. A failure leaves any earlier file as it was. */
bool tr_save_picture(const tr_renderer *renderer, int width, int height, const char *path, tr_error *err);

/* The pixels are laid out as tr_renderer_read gives them. */
bool tr_save_pixels(const uint8_t *pixels, int width, int height, bool has_alpha, const char *path, tr_error *err);
