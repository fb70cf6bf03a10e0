/* Playing a model's clips on its parts. */
#pragma once

#include "scene/components/rig.h"

/* Zeroed is empty. */
typedef struct {
    tr_table by_node;
    TR_ARRAY(struct tr_animator *) all;
    uint64_t last_serial;
    /* Which channels of a part the clips may set, as bits; with NULL, all. */
    unsigned (*channels_allowed)(void *context, tr_node part);
    void *context;
} tr_clip_players;

typedef struct {
    uint32_t clip;
    double speed; /* below 0, it plays backwards from its end */
    double fade;  /* seconds over which it takes over */
    bool loop;
} tr_playback;

enum { TR_MOST_CLIP_LAYERS = 8 };

typedef struct {
    tr_playback playback;
    double start;
    uint64_t serial; /* rises with each clip played */
} tr_clip_layer;

/* `root` must have a model. The clip starts at `time`, and takes effect at once. A clip that has ended leaves the
 * parts as it last put them, until the next returns to rest those that it does not move itself. */
void tr_play_clip(tr_clip_players *players, tr_world *world, tr_node root, const tr_playback *playback, double time);
void tr_stop_clips(tr_clip_players *players, tr_node root);

/* Borrowed: what the object is playing, the oldest first. */
const tr_clip_layer *tr_clips_on(const tr_clip_players *players, tr_node root, size_t *count);

/* Calls `visit` for each channel of a part that stands as the object's clips last set it. */
void tr_clips_each_driven(const tr_clip_players *players, const tr_world *world, tr_node root,
                          void (*visit)(void *context, tr_node part, tr_channel channel), void *context);

/* Appends the objects that are playing any. */
void tr_clips_find_players(const tr_clip_players *players, const tr_world *world, tr_nodes *found);

void tr_clips_advance(tr_clip_players *players, tr_world *world, double time);
bool tr_clips_are_playing(const tr_clip_players *players, const tr_world *world);
void tr_clips_clear(tr_clip_players *players);
