/* Where the last drawing put the signs and labels that lie on the screen, for hit testing. */
#pragma once

#include "base/affine.h"
#include "scene/components/text_metrics.h"
#include "scene/world.h"

typedef struct {
    tr_node node;
    tr_affine frame; /* from the region's middle to the screen's units */
    tr_extent size;
    double depth; /* with `rank`, orders it as a tr_quad_run is ordered */
    uint64_t rank;
} tr_hit_region;

typedef struct tr_hit_regions {
    TR_ARRAY(tr_hit_region) all;
} tr_hit_regions;

/* Does nothing if `regions` is NULL. */
static inline void tr_hit_regions_add(tr_hit_regions *regions, tr_hit_region region)
{
    if (regions)
        TR_PUSH(regions->all, region);
}
