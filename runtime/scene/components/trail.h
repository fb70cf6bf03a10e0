/* Trails: where objects have lately been. Only a trail's length is a property; each world records its own history. An
 * emitter has a history too, for as long as its particles live. */
#pragma once

#include "scene/world.h"

/* A trail too long to have a point for each frame has them further apart. */
enum { TR_MAX_TRAIL_POINTS = 1024 };

typedef struct {
    tr_vec3 position; /* in the world */
    double time;
    bool jumped; /* it did not travel here from the point before */
    tr_quat orientation;
} tr_trail_point;

typedef TR_ARRAY(tr_trail_point) tr_trail_points;

typedef struct {
    double moved_at;
    double last_steps[2]; /* how far it went in each of the last two frames */
    tr_trail_points points;
} tr_trail_history;

typedef struct {
    double seconds;
    tr_trail_history history;
} tr_trail;

/* In seconds. 0 is none, and forgets its history. */
double tr_node_trail(const tr_world *world, tr_node node);
void tr_node_set_trail(tr_world *world, tr_node node, double seconds);

/* Borrowed, in no particular order. Some may have only a history, and a trail of 0. */
const tr_nodes *tr_world_trailing(const tr_world *world);

/* Replaces `path` with the trail at the moment being shown, from its tail to where the object is. */
void tr_trail_path(const tr_world *world, tr_node node, tr_trail_points *path);

/* How it stood at that time; for a time before its history, as that begins. */
tr_trail_point tr_node_as_it_was(const tr_world *world, tr_node node, double time);

/* The furthest that its history gets from where it is. */
double tr_node_history_reach(const tr_world *world, tr_node node);
