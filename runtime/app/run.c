/* `troupe run` and `troupe shell`: plays a movie in a window or headless, with or without a prompt. */
#include "app/loops.h"
#include "app/movie.h"
#include "app/player.h"
#include "base/clock.h"

#include <poll.h>
#include <unistd.h>

/* With no window, a prompt is looked at this often, in seconds. */
static const double PROMPT_PERIOD = 0.01;

static bool play_headless(tr_movie *movie, tr_error *err)
{
    while (!tr_movie_is_over(movie) && !tr_movie_is_idle(movie)) {
        tr_movie_step(movie);
        if (!movie->options->draw || movie->stage->halted)
            continue;
        if (!tr_movie_draw(movie, 1, err))
            return false;
        tr_renderer_finish(movie->screen.renderer);
    }
    return true;
}

typedef struct {
    tr_movie *movie;
    tr_shell shell;
    tr_player_source source;
} live;

static void type(void *context, const char *command)
{
    tr_movie_type(context, command);
}

static void note_stop(void *context)
{
    const tr_movie *movie = context;
    const tr_stage *staged = movie->reloader.staged;
    tr_record_on(movie->recorder, staged ? staged : movie->stage, &(tr_input_event){TR_INPUT_EVENT_INTERRUPT});
}

static void step(void *context)
{
    live *l = context;
    if (!tr_movie_reload_if_saved(l->movie) && !tr_movie_is_over(l->movie) && tr_shell_allows_frame(&l->shell))
        tr_movie_step(l->movie);
    l->source.frame = &l->movie->stage->window;
    l->source.tempo = &l->movie->stage->tempo;
}

static bool is_over(void *context)
{
    const live *l = context;
    return tr_movie_is_over(l->movie) || tr_shell_has_ended(&l->shell);
}

static bool play_in_window(live *l, tr_error *err)
{
    tr_movie *movie = l->movie;
    l->source = (tr_player_source){&movie->screen, &movie->stage->window, &movie->stage->tempo, l, step, is_over};
    l->source.shell = movie->options->replay ? NULL : &l->shell;
    return tr_movie_is_over(movie) || (tr_movie_open_display(movie, err) && tr_play_in_window(&l->source, err));
}

static void play_beside_terminal(live *l)
{
    for (double frame_due = tr_real_seconds(); !is_over(l);) {
        tr_shell_attend(&l->shell);
        double now = tr_real_seconds();
        if (now >= frame_due) {
            step(l);
            frame_due = tr_max(frame_due + 1 / l->movie->stage->tempo, now);
        }
        poll(NULL, 0, (int)ceil(1000 * tr_clamp(frame_due - tr_real_seconds(), 0, PROMPT_PERIOD)));
    }
}

/* Time passes only while a command waits, so the same input gives the same world however fast it comes. */
static void play_from_pipe(live *l)
{
    for (tr_shell_attend(&l->shell); !is_over(l); tr_shell_attend(&l->shell))
        if (!tr_shell_awaits_input(&l->shell))
            step(l);
        else if (!l->shell.has_given && !tr_movie_reload_if_saved(l->movie))
            poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, (int)(1000 * PROMPT_PERIOD));
        else
            l->shell.has_given = false;
}

static bool play(live *l, tr_error *err)
{
    const tr_launch_options *options = l->movie->options;
    /* A command would take a replay off its course. */
    if ((options->shell || !options->headless) && !options->replay && !tr_shell_open(&l->shell, err))
        return false;
    tr_movie_start(l->movie);
    if (!options->headless)
        return play_in_window(l, err);
    if (!options->shell)
        return play_headless(l->movie, err);
    (l->shell.terminal ? play_beside_terminal : play_from_pipe)(l);
    return true;
}

int tr_run_movie(const tr_launch_options *options)
{
    tr_movie movie;
    tr_error err;
    live l = {&movie, {&movie.reloader, !options->headless, options->shell, &movie, type, note_stop}};
    bool ok = tr_movie_open(&movie, options, !options->headless, &err) && play(&l, &err);
    tr_shell_close(&l.shell);
    int status = tr_movie_close(&movie, ok ? NULL : &err);
    return status == 0 && l.shell.any_failed ? TR_EXIT_FAULT : status;
}
