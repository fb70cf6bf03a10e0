/* The generated, jointed figure, and its clips. These are formulas, so that they suit any speed. */
#pragma once

#include "asset/geometry.h"
#include "character/gait.h"

/* The figure's rigid segments. Each is modelled about the joint on which it turns. A limb serves both sides. */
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

/* With its coarser levels of detail. `look` counts from 1. */
tr_geometry *tr_figure_geometry(int look, tr_figure_segment segment);

enum { TR_FIGURE_JOINTS = 11 };

/* Zeroed is none. */
typedef struct {
    tr_node joints[TR_FIGURE_JOINTS];
} tr_figure;

/* Makes the joints under the body. They are only drawn, and collide with nothing. Past the limit of objects there is no
 * figure. */
tr_figure tr_figure_create(tr_world *world, tr_node body, tr_mesh *const meshes[TR_FIGURE_SEGMENTS]);

/* Deletes those of its joints that still exist. */
void tr_figure_delete(tr_world *world, tr_figure *figure);
bool tr_figure_is_intact(const tr_world *world, const tr_figure *figure);

void tr_figure_pose(tr_world *world, const tr_figure *figure, const tr_gait *gait);
