/* Playing a model's clips on its parts. */
#pragma once

#include "scene/rig.h"

/* Zeroed is empty. */
typedef struct {
    tr_table by_node;
    TR_ARRAY(struct tr_animator *) all;
} tr_clip_players;

typedef struct {
    uint32_t clip;
    double speed; /* below 0, it plays backwards from its end */
    double fade;  /* seconds over which it takes over */
    bool loop;
} tr_playback;

/* `whole` must have a model. The clip starts at `time`, and takes effect at once. A clip that has ended leaves the
 * parts as it last put them, until the next returns to rest those that it does not move itself. */
void tr_play_clip(tr_clip_players *players, tr_world *world, tr_node whole, const tr_playback *playback, double time);
void tr_stop_clips(tr_clip_players *players, tr_node whole);

void tr_clips_advance(tr_clip_players *players, tr_world *world, double time);
bool tr_clips_are_playing(const tr_clip_players *players, const tr_world *world);
void tr_clips_clear(tr_clip_players *players);
