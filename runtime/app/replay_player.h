/* A movie that is played from a recording: what `--replay` does to it. */
#pragma once

#include "app/walker_interpolation.h"
#include "replay/replay.h"
#include "script/prompt.h"

typedef struct tr_movie tr_movie;

/* Zeroed unless the movie is a replay. */
typedef struct {
    tr_replay *replay;
    const tr_input_event *next; /* `frame`, `script` or `end`: what the next step will do */
    bool has_begun;             /* the present stage's top level */
    tr_user_id viewer;          /* whose view is shown; 0 for the script's camera */
    bool uses_camera;           /* `--camera` names an object */
    tr_input_event view;        /* the last that was recorded for the viewer */
    bool view_is_new, state_differs, appearance_differs;
    tr_prompt_listener listener;
    bool is_interrupted; /* the author stopped a run in the coming step */
    int busy_checks;
    tr_interpolations interpolations;
    uint64_t agreed_frame;
    bool has_failed;
    tr_error failure;
} tr_replay_player;

/* Reads the recording, and makes the script's options those that it was played with. */
bool tr_replay_player_open(tr_movie *movie, tr_script_options *script, tr_error *err);

/* Once the stage exists: gives the movie a screen, with a visitor who only watches. */
void tr_replay_player_open_screen(tr_movie *movie);
void tr_replay_player_close_screen(tr_movie *movie);

void tr_replay_player_start(tr_movie *movie);
void tr_replay_player_step(tr_movie *movie);
bool tr_replay_player_is_over(const tr_replay_player *playback);
