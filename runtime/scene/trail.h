/* Trails: where objects have lately been. Only a trail's length is a property; each world records its own history. */
#pragma once

#include "scene/world.h"

/* A trail too long to have a point for each frame has them further apart. */
enum { TR_MAX_TRAIL_POINTS = 1024 };

typedef struct {
    tr_vec3 position; /* in the world */
    double time;
    bool jumped; /* it did not travel here from the point before */
} tr_trail_point;

typedef TR_ARRAY(tr_trail_point) tr_trail_points;

/* In seconds. 0 is none, and forgets its history. */
double tr_node_trail(const tr_world *world, tr_node node);
void tr_node_set_trail(tr_world *world, tr_node node, double seconds);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_trailing(const tr_world *world);

/* Replaces `path` with the trail at the moment being shown, from its tail to where the object is. */
void tr_trail_path(const tr_world *world, tr_node node, tr_trail_points *path);
