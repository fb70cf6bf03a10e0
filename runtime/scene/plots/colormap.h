/* The colours of plots: colour maps for numbers, and a palette for series and categories. All of them can be told apart
 * with the common kinds of colour blindness. */
#pragma once

#include "asset/color.h"
#include "scene/plots/samples.h"

/* The choices of -colormap. */
typedef enum { TR_NO_COLORMAP, TR_VIRIDIS, TR_PLASMA, TR_MAGMA, TR_CIVIDIS, TR_COOLWARM, TR_GRAY } tr_colormap;
extern const char *const TR_COLORMAP_NAMES[];

/* `share` is clamped to run from 0 to 1. Not for TR_NO_COLORMAP. */
tr_color tr_colormap_color(tr_colormap map, double share);

/* The shares that are left when an end that is too like `background` is cut off. */
tr_interval tr_colormap_part_on(tr_colormap map, tr_color background);

enum { TR_PALETTE_SIZE = 8 };

/* A colour that stands out from `background`. They repeat past the palette's size. */
tr_color tr_palette_color(size_t index, tr_color background);
