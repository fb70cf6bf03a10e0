/* Culls local lights by place. Each tile of the picture and each slice of depths has a bit for every light that touches
 * it, and a pixel is lit only by those that are in both its tile and its slice. */
#pragma once

#include "render/lights/light_reach.h"
#include "scene/view.h"

/* As in local_lights.glsl. */
enum { TR_LIGHT_COLUMNS = 24, TR_LIGHT_ROWS = 16, TR_LIGHT_SLICES = 64, TR_LIGHT_WORDS = 4 };

typedef struct {
    float right[4], up[4]; /* in pictures for each metre, a metre ahead; and the picture's width and height */
    float forward[4];      /* and 1 if the view is orthographic */
    float slicing[4];      /* an offset and a scale for the depth's square root; the size of a pixel, a metre ahead */
    uint32_t tiles[TR_LIGHT_ROWS][TR_LIGHT_COLUMNS][TR_LIGHT_WORDS];
    uint32_t slices[TR_LIGHT_SLICES][TR_LIGHT_WORDS];
} tr_light_grid;

void tr_light_grid_fill(tr_light_grid *grid, const tr_view *view, int width, int height, const tr_light_reach *lights,
                        size_t count);
