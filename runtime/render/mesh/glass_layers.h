/* Splits transmissive items into layers. The frame is copied before each, so that it shows those behind it. */
#pragma once

#include "render/mesh/draw_list.h"
#include "render/projection.h"

enum { TR_MOST_GLASS_LAYERS = 4 };

typedef struct {
    size_t ends[TR_MOST_GLASS_LAYERS]; /* in the list's order, the nearest layer first */
    size_t count;
} tr_glass_layers;

/* Of the items from `first` to `end` in the list's order. None overlaps another of its layer in the picture, except in
 * the furthest when the layers have run out. */
tr_glass_layers tr_find_glass_layers(const tr_draw_list *list, size_t first, size_t end, const tr_view *view, int width,
                                     int height);
