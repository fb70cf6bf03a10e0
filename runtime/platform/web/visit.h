/* A page's visit to a world: a host's (link.c), or that of a script in the page (platform/live/). page/engine.js,
 * page/visit.js and page/connection.js call the exported functions. */
#pragma once

#include "character/avatar.h"
#include "net/visitor/downloads.h"
#include "net/visitor/redial.h"
#include "platform/web/display.h"
#include "platform/web/speaker.h"
#include "ui/console_state.h"

#include <emscripten.h>

enum { TR_STATE_PARTS = 11 };

/* Where the page's own parts are, as page/engine.js describes a Layout. Zeroed is a bare canvas. */
typedef struct {
    tr_area bounds, inner, notices;
    tr_areas bars, panels;
    double em;
    bool is_chatting;
    bool is_rearranged; /* the bars have changed since the last drawing */
} tr_page_layout;

/* It lasts as long as the page. Times are real seconds. */
typedef struct {
    tr_display *display;
    bool shows_radar;

    /* The other members are set once there is a visitor. */
    tr_visitor *visitor;
    tr_downloads downloads;
    tr_redial redial;
    bool has_socket;
    double silence; /* for which it has listened and heard nothing */

    tr_viewpoint viewpoint;
    tr_avatar_dressing *dressing;
    tr_console *console;
    tr_page_layout page;
    tr_web_speaker speaker;
    double stepped_at, world_time;
    bool changed; /* since the last drawing */
    tr_view view; /* as it was at the last look for changes, like the digest in `overlays` */
    uint64_t overlays, drawings;

    tr_buffer events, report;
    uint64_t reported[TR_STATE_PARTS],
        people_version;  /* what the page was last told: digests, and the list's version */
    uint64_t mirrors;    /* their digest, when it was last told of them */
    unsigned conditions; /* under which it was last told of the actions */
} tr_web_visit;

/* visit.c. The options are a JSON object. False where there is no WebGL 2. */
bool tr_web_visit_open(tr_web_visit *visit, const char *options, size_t size);
/* Once `visitor` is set: gives them a viewpoint and a console. */
void tr_web_visit_enter(tr_web_visit *visit, bool is_hosted);
/* Follow after each step of the world, and update before each showing. */
void tr_web_visit_follow(tr_web_visit *visit);
void tr_web_visit_update(tr_web_visit *visit, double now);
/* Plays the sounds, and draws if anything has changed. True if it should be called at the next animation frame. */
bool tr_web_visit_show(tr_web_visit *visit);

/* page_layout.c. Laying out draws only what belongs with the picture, and finds places for what the page shows. */
void tr_web_read_layout(tr_web_visit *visit, const tr_json *message);
void tr_web_lay_out(tr_web_visit *visit, const tr_view *view);
void tr_web_put_places(const tr_web_visit *visit, tr_buffer *out);
void tr_web_measure_screen(const tr_web_visit *visit, tr_buffer *out);

/* link.c. Options and credentials are JSON objects. Opening gives NULL where there is no WebGL 2. */
EMSCRIPTEN_KEEPALIVE tr_web_visit *tr_web_open(const char *options, size_t size);
EMSCRIPTEN_KEEPALIVE void tr_web_join(tr_web_visit *visit, const char *credentials, size_t size);
/* Moves the visit on to this moment. True if another step should come at the next animation frame. */
EMSCRIPTEN_KEEPALIVE bool tr_web_step(tr_web_visit *visit, bool may_draw);
/* A download that failed has a size of 0. */
EMSCRIPTEN_KEEPALIVE void tr_web_opened(tr_web_visit *visit);
EMSCRIPTEN_KEEPALIVE void tr_web_receive(tr_web_visit *visit, const char *bytes, size_t size, bool binary);
EMSCRIPTEN_KEEPALIVE void tr_web_closed(tr_web_visit *visit);
EMSCRIPTEN_KEEPALIVE void tr_web_fetched(tr_web_visit *visit, const char *hash, const void *bytes, size_t size);

/* input.c: carries out a JSON object with a "type". False if nothing was done. */
EMSCRIPTEN_KEEPALIVE bool tr_web_send(tr_web_visit *visit, const char *message, size_t size);
/* The id of the action that the key with that KeyboardEvent code would run, or "". */
EMSCRIPTEN_KEEPALIVE const char *tr_web_action_for_key(const tr_web_visit *visit, const char *code);
EMSCRIPTEN_KEEPALIVE size_t tr_web_largest_upload(void);

/* report.c. Each JSON text is borrowed until another is asked for. A report holds the events and the members of the
 * state that are new since the previous report, and is NULL if there are none. */
EMSCRIPTEN_KEEPALIVE const char *tr_web_report(tr_web_visit *visit);
EMSCRIPTEN_KEEPALIVE const char *tr_web_measure(tr_web_visit *visit);
EMSCRIPTEN_KEEPALIVE const char *tr_web_drafts(tr_web_visit *visit);
void tr_web_note_news(void *visit, const tr_news *news);
void tr_web_note_secret(void *visit, const char *secret);
void tr_web_ask_to_open(tr_web_visit *visit, const char *kind, const char *text);
