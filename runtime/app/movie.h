/* A script on a stage, wired to something that draws: what `run` and `render` share. */
#pragma once

#include "app/film/subtitles.h"
#include "app/launch_options.h"
#include "app/local_session.h"
#include "app/progress.h"
#include "app/reloader.h"
#include "app/replay_player.h"
#include "app/screen.h"

struct tr_movie {
    const tr_launch_options *options;
    tr_script_paths paths;
    tr_reloader reloader;
    tr_stage *stage; /* with `script`, the reloader's present instance */
    tr_script *script;
    int scripted_width, scripted_height; /* as the top level left them, before the user had a say */
    tr_local_session *session;           /* NULL in a replay */
    tr_recorder *recorder;               /* or NULL */
    tr_replay_player playback;
    double frames_before, seconds_before; /* of a replay's earlier stages */
    tr_screen screen;
    tr_progress progress;
    tr_subtitles *subtitles; /* borrowed: where captions are collected, or NULL */
    double shutter;          /* for how many seconds each picture of a film is exposed, at `--quality best` */
    bool in_window;
    bool has_free_camera; /* whoever watches may look anywhere */
};

/* Reads the script, runs nothing, and from then on turns a first Ctrl-C into an orderly ending. It must stay where it
 * is until tr_movie_close, which follows either way. */
bool tr_movie_open(tr_movie *movie, const tr_launch_options *options, bool in_window, tr_error *err);

/* The top level, then `startmovie`. */
void tr_movie_start(tr_movie *movie);
void tr_movie_step(tr_movie *movie);

/* Between frames: a command from the message window. */
void tr_movie_type(tr_movie *movie, const char *command);

/* In a window, between frames. True if there is then another stage, which has started. */
bool tr_movie_reload_if_saved(tr_movie *movie);

/* For a replay: ends the script, and opens it again on a new stage, running nothing. */
bool tr_movie_start_afresh(tr_movie *movie, tr_error *err);

/* Seconds since it began, which in a replay go on when the script starts afresh. */
double tr_movie_time(const tr_movie *movie);

/* Nothing more can happen. */
bool tr_movie_is_idle(const tr_movie *movie);

/* For a film. Even a movie in which nothing happens has a first frame, or the length that the command line gave. */
bool tr_movie_has_next_frame(const tr_movie *movie);

/* Stopped, halted, interrupted, or at the length that the command line gave. */
bool tr_movie_is_over(const tr_movie *movie);

bool tr_movie_open_display(tr_movie *movie, tr_error *err);

/* As it was `share` of the way through the last frame. */
bool tr_movie_draw(tr_movie *movie, double share, tr_error *err);

/* For a picture that is saved, and so has many samples at `--quality best`. */
bool tr_movie_draw_at_size(tr_movie *movie, double share, int width, int height, tr_error *err);
bool tr_movie_save(tr_movie *movie, double share, const char *path, tr_error *err);

/* `failure` is what went wrong outside the script, or NULL. Fires `stopmovie` if nothing did, and returns the
 * process's exit status. */
int tr_movie_close(tr_movie *movie, const tr_error *failure);
