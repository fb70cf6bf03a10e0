/* Where things must stand to be in view, or next to each other. */
#pragma once

#include "scene/node.h"

typedef struct {
    tr_vec3 centre;
    double distance, depth; /* from the centre: to the camera, and to the furthest of them along the view */
    double height;          /* for an orthographic camera; 0 if they have no size */
} tr_framing;

/* For a camera that looks along `view`. A margin of 0.1 leaves a tenth of their size to spare. */
tr_framing tr_frame_objects(const tr_world *world, const tr_nodes *nodes, tr_axes view, double fov, double aspect,
                            double margin);

typedef enum { TR_ON, TR_UNDER, TR_BESIDE, TR_LEFT_OF, TR_RIGHT_OF, TR_BEHIND, TR_BEFORE } tr_relation;

/* The world position at which the object's box is `gap` from the other's. Sides go by the other's heading, and there
 * the two stand on the same level. */
tr_vec3 tr_place_by(const tr_world *world, tr_node node, tr_relation relation, tr_node other, double gap);
