/* Draws plots. In the world, surfaces and bars are shapes of the draw list, and paths and arrows are polylines. Dots
 * are quads if they are few, and are painted on a raster if they are many, as is a surface on the screen. */
#pragma once

#include "render/mesh/draw_list.h"
#include "render/overlay/quad_batch.h"

/* Zeroed is empty. */
typedef struct tr_plot_cache {
    tr_table table;
    TR_ARRAY(struct tr_cached_plot *) all;
    TR_ARRAY(tr_vec3) points; /* of the polyline being added */
    TR_ARRAY(tr_color) colors;

    /* Of this drawing. Set `pass` before tr_batch_plots, which sets the rest. */
    tr_line_pass pass;
    TR_ARRAY(tr_loose_shape) shapes;
    uint64_t raster_digest; /* of the rasters in the world */
    size_t raster_count;
} tr_plot_cache;

/* Draws the rasters that are in the world, and returns the number of draws. `atmosphere` is TR_ATMOSPHERE or 0. */
size_t tr_plots_draw(const tr_plot_cache *cache, tr_programs *programs, unsigned atmosphere);

void tr_plot_cache_free(tr_plot_cache *cache);
