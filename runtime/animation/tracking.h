/* Objects that keep aiming at, or keeping up with, another. */
#pragma once

#include "scene/world.h"

/* The numbers are the classic ones. */
typedef enum { TR_TRACK_FREE, TR_TRACK_LEVEL, TR_TRACK_FOLLOW, TR_TRACK_ALIGN, TR_TRACK_WATCH } tr_track_mode;

/* Zeroed is empty. */
typedef struct {
    tr_table by_node;
    TR_ARRAY(struct tr_tracker *) order;
    size_t prune_at;
    uint64_t last_serial, sorted_for; /* the world's structure version plus one */
} tr_tracking;

/* Takes effect at once, in place of whatever the object tracked before. It ends when either object is deleted. */
void tr_track(tr_tracking *tracking, tr_world *world, tr_node node, tr_node target, tr_track_mode mode);
void tr_release_tracker(tr_tracking *tracking, const tr_world *world, tr_node node);

/* For an object that follows its target: makes the offset that it now has the one to keep. */
void tr_tracker_was_placed(tr_tracking *tracking, const tr_world *world, tr_node node);
/* For an object that follows its target: adds a vector in the world's frame to its offset. */
void tr_tracker_was_moved(tr_tracking *tracking, const tr_world *world, tr_node node, tr_vec3 step);

void tr_tracking_update(tr_tracking *tracking, tr_world *world);
void tr_tracking_clear(tr_tracking *tracking);
