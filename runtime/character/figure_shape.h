/* What the generated figure is made of: a few rigid pieces, coloured and trimmed for each look. */
#pragma once

#include "asset/geometry.h"

/* Each is modelled about the joint on which it turns. A limb serves both sides. */
typedef enum {
    TR_TRUNK,
    TR_HEAD,
    TR_EYES,
    TR_UPPER_ARM,
    TR_FOREARM,
    TR_THIGH,
    TR_SHIN,
    TR_FIGURE_SEGMENTS
} tr_figure_segment;

#define TR_THIGH_LENGTH 0.33
#define TR_SHIN_LENGTH 0.39

/* With coarser stand-ins. `look` counts from 1. */
tr_geometry *tr_figure_geometry(int look, tr_figure_segment segment);
