/* A visitor's world as they see it, in a window or off screen. */
#pragma once

#include "app/launch_options.h"
#include "character/avatar.h"
#include "platform/linux/offscreen.h"
#include "platform/linux/window.h"
#include "render/renderer.h"
#include "ui/auto_quality.h"
#include "ui/viewpoint.h"

typedef struct {
    tr_visitor *visitor;
    tr_viewpoint viewpoint;
    tr_avatar_dressing *dressing;
    double time; /* the world's, when it was last followed */
    tr_auto_quality auto_quality;
    bool is_hurried; /* only while the window's own picture is drawn: a screenshot waits for its scenery, and has every
                        pixel */
    int sample, sample_count; /* as in tr_shot */
    tr_render_counts counts;  /* of the last drawing */
    /* Opened when first needed, so that the script has had its say on the size, and a headless run needs no OpenGL. */
    tr_window *window;
    tr_offscreen *offscreen;
    tr_renderer *renderer;
    tr_job_system *job_system;
} tr_screen;

tr_screen tr_screen_create(tr_visitor *visitor, tr_quality_choice quality);

/* Before the visitor's world is destroyed. Accepts a zeroed one. */
void tr_screen_close(tr_screen *screen);

/* For one who is alone, before their old world is destroyed. The viewpoint stays. */
void tr_screen_move(tr_screen *screen, tr_world *world);

/* With a title, as a window. Does nothing if it is open. */
bool tr_screen_open(tr_screen *screen, int width, int height, const char *title, tr_error *err);

/* Once everything has moved in a frame: brings the viewpoint and the avatars' figures up to date. */
void tr_screen_follow(tr_screen *screen);

tr_view tr_screen_view(const tr_screen *screen);

/* `preview` may be NULL. */
bool tr_screen_draw(tr_screen *screen, const tr_view *view, int width, int height, const tr_world *preview,
                    tr_error *err);
