/* Scores: named timelines of keyframes, cuts, markers and cues. A pose depends on the playhead alone. */
#pragma once

#include "animation/curve.h"
#include "animation/movers.h"

typedef struct {
    tr_link link;
    char *name;
    double time;
} tr_marker;

typedef struct {
    double time;
    void *script;      /* belongs to whoever added it */
    size_t number;     /* cues at one time run in the order that they were added */
    double fired_at;   /* on the world's clock */
    uint64_t fired_in; /* which of its score's plays */
} tr_cue;

typedef struct {
    double from, to; /* `to` may be INFINITY, for its end as that grows */
    double speed;    /* below 0, it runs from `to` back to `from` */
    bool loop;
} tr_score_play;

typedef struct tr_score {
    tr_link link;
    char *name;
    TR_ARRAY(struct tr_score_track *) tracks;
    tr_table tracks_by_target;
    TR_ARRAY(tr_marker *) markers;
    tr_table markers_by_name;
    TR_ARRAY(tr_cue) cues, new_cues; /* in order of time; and those still to be merged in */
    double length;

    tr_score_play play;
    uint64_t plays;
    bool playing;
    double position, clock; /* the playhead, and the world's time at which it was there */
    size_t cues_behind;     /* how many cues lie before the playhead, counting those on it that it has passed */
    uint64_t ticket;        /* of whoever waits for it to stop, or 0 */
    tr_node uncut_camera;
    bool has_just_jumped; /* by a jump, so the cues on the playhead have yet to run */
    bool advancing, deleted;
} tr_score;

/* Set the fields from `world` to `free_cue`; the rest starts zeroed. */
typedef struct {
    tr_world *world;
    tr_endings *endings;
    tr_movers *movers; /* which it takes over from */
    void *context;
    void (*run_cue)(void *context, void *script, double time);
    void (*free_cue)(void *script);
    tr_table by_name;
    TR_ARRAY(tr_score *) all;
} tr_scores;

/* NULL if there is none. */
tr_score *tr_score_find(const tr_scores *scores, const char *name);
tr_score *tr_score_create(tr_scores *scores, const char *name);
void tr_score_delete(tr_scores *scores, tr_score *score);

void tr_score_add_keyframe(tr_score *score, tr_node node, const tr_property *property, tr_keyframe key);
void tr_score_add_cut(tr_score *score, double time, tr_node camera);
void tr_score_add_cue(tr_score *score, double time, void *script);
void tr_score_set_marker(tr_score *score, const char *name, double time);
const tr_marker *tr_score_marker(const tr_score *score, const char *name);

/* `clock` is the caller's, which may be a little behind the world's. Cues that a seek jumps over do not run. */
void tr_score_seek(tr_scores *scores, tr_score *score, double position, double clock);

/* From the playhead, or from the start if that is outside the stretch or at its end. */
void tr_score_start(tr_scores *scores, tr_score *score, tr_score_play play, double clock, uint64_t ticket);
void tr_score_pause(tr_scores *scores, tr_score *score);

/* Advances a score that has just been started to the world's time. Its objects teleport to their starting places, and
 * are swept from there. */
void tr_score_catch_up(tr_scores *scores, tr_score *score);
/* Advances every score to the world's time, running the cues on the way. */
void tr_scores_advance(tr_scores *scores);

/* For an object that has just kept its place under a new parent: its keyframes keep their places in the world, in each
 * score that is under way and does not itself set the parent. */
void tr_scores_rebase(tr_scores *scores, tr_node node, const tr_rebasing *change);

bool tr_scores_are_playing(const tr_scores *scores);
void tr_scores_clear(tr_scores *scores);
