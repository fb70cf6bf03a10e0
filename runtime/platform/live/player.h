/* A script that plays in a page, as `troupe run` plays it in a window. page/player.js calls the exported functions. */
#pragma once

#include "app/local_session.h"
#include "app/reloader.h"
#include "platform/web/visit.h"
#include "script/prompt.h"

/* It lasts as long as the page, and plays one script after another. Times are real seconds. */
typedef struct {
    tr_web_visit visit; /* first, so that the exports of platform/web/ take a player too */

    /* The rest is set while a script is loaded, which is when there is a session. */
    tr_local_session *session;
    tr_reloader reloader;
    tr_prompt_listener listener; /* gives the page its "fault" and "answer" events */
    char *path;
    tr_texts arguments;
    double frame_due;
    bool is_paused;
    bool is_moving;    /* the last frame changed what is seen */
    bool is_blending;  /* the last drawing was part of the way through a move */
    bool was_idle;     /* at the last step, after which the page may have waited for several frames */
    bool has_ended;    /* the script has stopped, and its last picture stays */
    bool lacks_assets; /* a top level was given up for a load, and must be run again when that has ended */
} tr_live_player;

/* How starting or reloading went. */
typedef enum { TR_LIVE_STARTED, TR_LIVE_FAILED, TR_LIVE_LACKS_ASSETS } tr_live_outcome;

/* The options are those of tr_web_visit_open. NULL where there is no WebGL 2. */
EMSCRIPTEN_KEEPALIVE tr_live_player *tr_live_open(const char *options, size_t size);

/* Each takes a JSON object with "script", "arguments", "seed", "isRestricted" and "allowance". Starting needs a stopped
 * player, and leaves it stopped if it lacks assets or cannot read the script. Reloading is staged: unless it succeeds,
 * the old script plays on. */
EMSCRIPTEN_KEEPALIVE tr_live_outcome tr_live_start(tr_live_player *player, const char *options, size_t size);
EMSCRIPTEN_KEEPALIVE tr_live_outcome tr_live_reload(tr_live_player *player, const char *options, size_t size);
EMSCRIPTEN_KEEPALIVE bool tr_live_is_loaded(const tr_live_player *player);

/* Before a reload: false while the script should play on, as tr_reloader_may_end says. */
EMSCRIPTEN_KEEPALIVE bool tr_live_may_end(tr_live_player *player);

/* Fires `stopmovie`, stores what has changed, and frees the script. */
EMSCRIPTEN_KEEPALIVE void tr_live_stop(tr_live_player *player);

/* frames.c. Plays the frames that are due, and draws. True if another step should come at the next animation frame. */
EMSCRIPTEN_KEEPALIVE bool tr_live_step(tr_live_player *player, bool may_draw);
EMSCRIPTEN_KEEPALIVE void tr_live_pause(tr_live_player *player, bool is_paused);
/* Once the script has begun on a new stage. */
void tr_live_begin_frames(tr_live_player *player);

/* For a page in a frame, which leaves other gestures to the page around it. `is_engaged` once the user has clicked or
 * tapped the piece. A finger is judged after it has landed. */
EMSCRIPTEN_KEEPALIVE bool tr_live_takes_wheel(const tr_live_player *player, bool is_engaged);
EMSCRIPTEN_KEEPALIVE bool tr_live_takes_finger(const tr_live_player *player, bool is_engaged);

/* loader.c: cooked assets, from page/assets.js. */
tr_loader tr_live_loader(void);
