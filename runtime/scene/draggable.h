/* Objects that users can drag about with no handler. A host and a visitor's prediction move them in the same way. */
#pragma once

#include "scene/world.h"

typedef enum { TR_NO_PLANE, TR_VIEW_PLANE, TR_LEVEL_PLANE } tr_drag_plane;

/* Where a pointer is on the two planes through the point that it grabbed. */
typedef struct {
    tr_vec3 view, level;
} tr_drag_points;

static inline tr_vec3 tr_drag_point_on(const tr_drag_points *points, tr_drag_plane plane)
{
    return plane == TR_LEVEL_PLANE ? points->level : points->view;
}

/* Its own -draggable. */
tr_drag_plane tr_node_drag_plane(const tr_world *world, tr_node node);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_draggables(const tr_world *world);

/* The innermost draggable object that it is, or is a part of; else TR_WORLD. Avatars and builds have none. Accepts
 * TR_WORLD. */
tr_node tr_draggable_around(const tr_world *world, tr_node node);

/* What dragging changes: its origin in the world or, for an object on the screen, its -at. */
tr_vec3 tr_dragged_position(const tr_world *world, tr_node node);

/* Also sets it down if it is grounded. Does nothing if the position is out of range. */
void tr_set_dragged_position(tr_world *world, tr_node node, tr_vec3 position);
