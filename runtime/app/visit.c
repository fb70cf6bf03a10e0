/* `troupe join` in a window. */
#include "app/loops.h"
#include "app/player.h"
#include "app/remote_session.h"
#include "base/clock.h"
#include "platform/linux/interrupt.h"

#include <stdio.h>
#include <string.h>

/* How long the window waits to learn the world's size and title, or that it cannot be joined. */
static const double LONGEST_JOIN_WAIT = 2;

/* And, once it has closed, for the last edits to be saved. */
static const double LONGEST_SAVE_WAIT = 3;

typedef struct {
    const tr_launch_options *options;
    tr_loop *loop;
    tr_remote_session *session;
    tr_screen screen;
    tr_stage_frame frame;
    double began;
    uint64_t steps;
    bool has_failed, has_been_present;
    tr_error failure;
} visit;

static void advance(visit *v, double patience)
{
    const tr_visit *state = tr_visitor_state(tr_remote_session_visitor(v->session));
    tr_loop_run(v->loop, patience);
    v->has_failed = !tr_remote_session_advance(v->session, &v->failure);
    v->has_been_present |= state->presence == TR_PRESENT;
    if (!v->frame.title || strcmp(v->frame.title, state->title) != 0) {
        free(v->frame.title);
        v->frame.title = tr_copy_text(state->title);
    }
}

static void step(void *context)
{
    visit *v = context;
    advance(v, 0);
    tr_screen_follow(&v->screen);
    v->steps++;
}

/* Someone who is turned away from a world that they were in keeps the window, to read why. */
static bool is_over(void *context)
{
    const visit *v = context;
    const tr_launch_options *options = v->options;
    return tr_was_interrupted() || (v->has_failed && !v->has_been_present) ||
           (options->frames >= 0 && (double)v->steps >= options->frames) ||
           (options->duration >= 0 && tr_real_seconds() >= v->began + options->duration);
}

static bool play(visit *v, tr_error *err)
{
    tr_visitor *visitor = tr_remote_session_visitor(v->session);
    const tr_visit *state = tr_visitor_state(visitor);
    do
        advance(v, 0.02);
    while (!is_over(v) && !v->has_been_present && tr_real_seconds() < v->began + LONGEST_JOIN_WAIT);
    if (is_over(v))
        return true;
    v->frame.width = v->options->width > 0 ? v->options->width : state->width;
    v->frame.height = v->options->width > 0 ? v->options->height : state->height;
    v->screen = tr_screen_create(visitor, v->options->quality);
    tr_screen_follow(&v->screen);
    return tr_screen_open(&v->screen, v->frame.width, v->frame.height, v->frame.title, err) &&
           tr_play_in_window(&(tr_player_source){&v->screen, &v->frame, NULL, v, step, is_over}, err);
}

static void finish_saving(visit *v)
{
    const tr_visitor *visitor = tr_remote_session_visitor(v->session);
    for (double until = tr_real_seconds() + LONGEST_SAVE_WAIT;
         tr_visitor_pending(visitor) && !v->has_failed && tr_real_seconds() < until;)
        advance(v, 0.02);
    if (tr_visitor_pending(visitor))
        fprintf(stderr, "troupe: the host has not confirmed %zu of your edits, which may not have been saved\n",
                tr_visitor_pending(visitor));
}

int tr_visit_in_window(const tr_launch_options *options)
{
    tr_error err;
    if (!tr_check_display("add --bot SCRIPT to play by script", &err))
        return tr_complain(&err, TR_EXIT_FAULT);
    visit v = {options, tr_loop_create(), .began = tr_real_seconds()};
    v.session = tr_remote_session_open(v.loop, options->subject, options->name, &err);
    tr_catch_interrupt();
    int status = !v.session        ? tr_complain(&err, TR_EXIT_USAGE)
                 : !play(&v, &err) ? tr_complain(&err, TR_EXIT_FAULT)
                 : v.has_failed    ? tr_complain(&v.failure, TR_EXIT_FAULT)
                                   : 0;
    tr_screen_close(&v.screen);
    if (v.session)
        finish_saving(&v);
    tr_remote_session_close(v.session);
    tr_loop_run(v.loop, 0);
    tr_loop_destroy(v.loop);
    free(v.frame.title);
    return status;
}
